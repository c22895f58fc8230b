"""Hosted embedders, against a server on loopback that gives the real model's vectors."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from helpers import configure

import cingulum
from cingulum.index import index
from cingulum.models import breaker, hosted
from cingulum.models.choice import embedder_of
from cingulum.settings import EmbedderSettings

FACTS = ["My dog is called Biscuit", "The staging database listens on port 5433", "Rent is due on the first"]


class Service(ThreadingHTTPServer):
    """`fault` is a status, bytes to answer with, or "hang". `lean` gives all vectors a common direction."""

    def __init__(self, embedder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.embedder, self.requests, self.fault, self.lean, self.longest = embedder, [], None, 0.0, 10**6
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.released = threading.Event()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        service.requests.append(body | {"path": self.path, "key": self.headers["Authorization"]})
        fault = 400 if max(map(len, body["input"])) > service.longest else service.fault
        if fault == "hang":
            service.released.wait()
            return
        reply = fault if isinstance(fault, bytes) else f"no: {self.headers['Authorization']}".encode()
        if not fault:
            vectors = service.embedder.embed(body["input"]) + service.lean / 384**0.5
            vectors = np.pad(vectors, ((0, 0), (0, body.get("dimensions", 384) - 384)))
            data = [{"index": at, "embedding": each} for at, each in enumerate(vectors.tolist())]
            reply = json.dumps({"data": data[::-1]}).encode()
        with suppress(ConnectionError):
            self.send_response(fault if isinstance(fault, int) else 200)
            self.send_header("Location", f"{service.url}/elsewhere")
            self.end_headers()
            self.wfile.write(reply)

    def log_message(self, *_):
        pass


@pytest.fixture
def service(embedder):
    with Service(embedder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


def client(service, form="openai:small@{}", **settings):
    return embedder_of(EmbedderSettings(form.format(service.url), **{"seconds": 30} | settings))


def test_jina_is_asked_for_its_tasks_and_width_with_the_named_key(service, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sesame")
    jina = client(service, "jina:jina-embeddings-v3@{} key=MY_KEY")
    passages, query = jina.embed(FACTS), jina.embed(["what is my puppy's name"], query=True)
    assert passages.shape == (3, 1024) and (passages @ query[0]).argmax() == 0
    assert [each["task"] for each in service.requests] == ["retrieval.passage", "retrieval.query"]
    assert {(each["path"], each["key"], each["model"]) for each in service.requests} == {
        ("/v1/embeddings", "Bearer sesame", "jina-embeddings-v3")
    }


@pytest.mark.parametrize("provider", ["jina", "openai"])
def test_the_makers_key_goes_to_no_other_address(service, monkeypatch, provider):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", "sesame")
    client(service, provider + ":m@{}").embed(["hello"])
    assert service.requests[0]["key"] is None


def test_text_for_a_local_server_goes_through_no_proxy(service, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    # A proxy is asked for the whole address, and a server for the path.
    monkeypatch.setenv("http_proxy", service.url.removesuffix("/v1"))
    client(service).embed(["hello"])
    assert service.requests[0]["path"] == "/v1/embeddings"


def test_batches_keep_their_order_and_odd_texts_pass(service):
    texts, service.longest = [*FACTS, "", "half \ud800 a pair", "word " * 2000], 700
    batched = client(service, batch=4).embed(texts)
    assert max(len(each["input"]) for each in service.requests) == 4
    assert "task" not in service.requests[0] and "dimensions" not in service.requests[0]
    single = client(service)
    assert np.allclose(batched, np.concatenate([single.embed([text]) for text in texts]), atol=1e-4)


def test_a_model_that_finds_everything_alike_is_brought_to_the_usual_scale(service, embedder):
    texts = [*FACTS, "Biscuit is the name of my dog"]
    service.lean = 2.0
    raw = embedder.embed(texts) + service.lean / 384**0.5
    assert raw[0] @ raw[1] / np.linalg.norm(raw[0]) / np.linalg.norm(raw[1]) > 0.7
    vectors = client(service).embed(texts)
    assert (vectors[1:3] @ vectors[0]).max() < 0.2 and vectors[3] @ vectors[0] > 0.8


@pytest.mark.parametrize("fault", [307, 401, 429, 500, "hang", b"<html>", b'{"data": [{"embedding": [1]}]}'])
def test_a_failure_opens_the_breaker_and_shows_no_key(service, monkeypatch, fault):
    monkeypatch.setattr(breaker, "FIRST_PAUSE_SECONDS", 60)
    monkeypatch.setenv("MY_KEY", "sesame")
    service.fault = fault
    model = client(service, "openai:small@{} key=MY_KEY", seconds=0.5 if fault == "hang" else 30)
    for _ in range(3):
        with pytest.raises(cingulum.ModelUnavailable, match="openai:small") as raised:
            model.embed(FACTS)
        assert "sesame" not in str(raised.value)
    assert len(service.requests) == 1


@pytest.mark.parametrize("model", ["jina:", "jina:m key=sk-secret", "openai:m@ftp://host", "jina:m@http://a:b@host"])
def test_a_bad_model_is_refused(model):
    with pytest.raises(cingulum.InvalidInput) as raised:
        cingulum.open(embedder=model)
    assert "secret" not in str(raised.value) and ("openai" in model or "openai" not in str(raised.value))


def test_an_outage_degrades_to_words_and_is_made_up_unasked(service, folder, monkeypatch):
    monkeypatch.setattr(breaker, "LONGEST_PAUSE_SECONDS", 0.05)
    monkeypatch.setattr(index, "RETRY_SECONDS", 0.05)
    configure(folder, f'[embedder]\nmodel = "openai:small@{service.url}"\nseconds = 30\n[recall]\nwait_seconds = 600')
    service.fault = 503
    with cingulum.open() as brain:
        dog = brain.remember(FACTS[0]).id
        brain.record("s", [cingulum.Turn("user", f"Invoice {number} is paid") for number in range(20)])
        found = brain.recall("Biscuit")
        assert found.hits[0].id == dog and "words alone" in found.degraded[0] and "503" in found.degraded[0]
        service.fault = None
        vectors = brain._desk.index._current()[0]
        deadline = time.monotonic() + 60
        while vectors.stale_vectors() and time.monotonic() < deadline:  # No call on the brain, which would prompt it.
            time.sleep(0.02)
        assert not vectors.stale_vectors()
        found = brain.recall("what is my puppy's name")
        assert found.hits[0].id == dog and not found.degraded
    assert set(hosted.LANDMARKS) < {text for each in service.requests for text in each["input"]}


@pytest.mark.parametrize(("model", "task"), [("embeddings-v2-base-en", None), ("code-embeddings-0.5b", "qa.passage")])
def test_jinas_other_models_are_asked_only_for_what_they_have(service, model, task):
    client(service, f"jina:jina-{model}@{{}}").embed(FACTS)
    assert [(each.get("task"), each.get("dimensions")) for each in service.requests] == [(task, None)]
