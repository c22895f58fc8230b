import json
import logging
import signal
import sqlite3
import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import httpx2
import pytest
from click.testing import CliRunner
from helpers import COMMAND, configure, files_holding, repository, transcript
from server.owners import SKILL
from serving import Served, bearer

from cingulum.api import wire
from cingulum.brain import Brain
from cingulum.cli import app
from cingulum.server import routes
from cingulum.serving.limits import Allowance, Throttled
from cingulum.store import database


def test_host_and_origin_are_checked_on_every_door(tmp_path, embedder):
    config = '[server]\nhosts = ["brain.example"]\norigins = ["https://app.example"]'
    with Served(tmp_path / "server", embedder, config) as served:
        token = served.token()

        def status(path, **headers):
            return served.http.post(path, json={}, headers={**bearer(token), **headers}).status_code

        for path in ("/v1/memories", "/mcp"):
            assert {
                status(path, Host=each) for each in ("other.example", "localhost.other.example", "a@localhost")
            } == {421}
            assert {status(path, Origin=each) for each in ("https://other.example", "null")} == {403}
        assert status("/v1/memories", Host="Brain.example:443", Origin="https://app.example") == 200
        assert served.http.get("/health/live", headers={"Host": "node-7"}).status_code == 200


@pytest.mark.parametrize("path", ["/v1/recall", "/mcp"])
def test_size_and_nesting_are_bounded(served, path):
    def sent(content):
        return served.http.post(path, content=content, headers=bearer(token))

    token = served.token()
    assert sent(b" " * 8_000_001).status_code == sent(iter([b" " * 1_000_000] * 9)).status_code == 413
    assert "nested" in sent(b'{"query":' + b"[" * 100_000).json()["message"]


def test_awkward_bodies_get_a_clear_answer(served):
    def sent(content):
        return served.http.post("/v1/remember", content=content, headers=bearer(token))

    token = served.token()
    assert (
        sent(rb'{"title": "Half \ud83d and \u0000 and \ud83d\ude00"}').json()["title"]
        == "Half \ufffd and \ufffd and 😀"
    )
    for body in (b"", b"[]", b"{", b"\xff", b'{"title": 1}', b'{"title": "A", "owner": "bo"}'):
        assert sent(body).json()["error"] == "InvalidInput"


def test_rates_are_limited_for_each_token_and_for_failed_logins(tmp_path, embedder):
    with Served(tmp_path / "server", embedder, "[server]\nrequests_a_minute = 2\nfailed_logins_a_minute = 2") as served:

        def thrice(token):
            return [served.http.get("/v1/whoami", headers=bearer(token)) for _ in range(3)]

        assert [each.status_code for each in thrice("wrong")] == [401, 401, 429]
        for token in (served.token(), served.token()):
            *good, refused = thrice(token)
            assert [each.json()["owner"] for each in good] == ["ada", "ada"]
            assert refused.status_code == 429 and 0 < int(refused.headers["Retry-After"]) <= 30


def test_an_allowance_refills():
    now = [0.0]
    allowance = Allowance(1, "slow down", lambda: now[0])
    allowance.spend("a")
    now[0] = 45
    with pytest.raises(Throttled, match="15 s"):
        allowance.spend("a")
    now[0] = 60
    allowance.spend("a")


def test_a_retried_write_is_made_once_through_any_server(served, embedder):
    token, turns = served.token(), [{"speaker": "user", "text": "Again"}] * 2
    with Served(served.folder, embedder) as other:

        def everywhere(call, **given):
            def send(server):
                while (response := server.post(token, call, {wire.KEY: call}, **given)).status_code == 429:
                    pass
                return response.json()

            with ThreadPoolExecutor() as pool:
                return list(pool.map(send, [served, other] * 2))

        (id,) = {each["id"] for each in everywhere("remember", title="The van is blue")}
        assert len({str(each["items"]) for each in everywhere("record", session="s", turns=turns)}) == 1
        assert len({each["id"] for each in everywhere("intentions.add", text="Ring Bo", at="in 2 hours")}) == 1
        everywhere("feedback", helped=[id])
        assert other.call(token, "profile", id=id)["helped"] == 1 and other.call(token, "status")["turns"] == 2
        assert "different" in other.post(token, "feedback", {wire.KEY: "feedback"}, ignored=[id]).text
        # A key is its owner's, and a refusal does not use it up.
        assert other.post(other.token("bo"), "feedback", {wire.KEY: "feedback"}, helped=[id]).status_code == 404
        assert other.post(token, "forget", {wire.KEY: "k"}, id="nothing").status_code == 404
        assert other.call(token, "forget", {wire.KEY: "k"}, id=id)


def test_a_key_is_refused_to_a_different_request(served, monkeypatch):
    token, said = served.token(), [{"speaker": "user", "text": "Hello"}]
    assert served.post(token, "remember", {wire.KEY: "1"}, title=" ").status_code == 400
    served.call(token, "remember", {wire.KEY: "1"}, title="The van is blue")
    served.call(token, "record", {wire.KEY: "2"}, session="s", turns=said)
    for key, call, given in [
        ("1", "remember", {"title": "Bo keeps the keys"}),
        ("1", "goals.add", {"title": "Wash the van"}),
        ("2", "record", {"session": "s", "turns": said * 2}),
    ]:
        refusal = served.post(token, call, {wire.KEY: key}, **given)
        assert refusal.status_code == 400 and "different request" in refusal.text
    # Once the key is let go, a retry is still known, and another request is not taken for one.
    monkeypatch.setattr("cingulum.store.answers.KEPT", timedelta(0))
    assert served.call(token, "remember", {wire.KEY: "1"}, title="Bo keeps the keys")["outcome"] == "stored"
    served.call(token, "record", {wire.KEY: "2"}, session="s", turns=said)
    assert served.call(token, "status")["turns"] == 1


def test_an_erase_leaves_no_copy_among_the_kept_answers(served):
    token = served.token()
    goal = served.call(token, "goals.add", {wire.KEY: "1"}, title="Find the quokkaberg")
    erased = served.call(token, "erase", {wire.KEY: "2"}, ids=[goal["id"]])
    assert served.call(token, "erase", {wire.KEY: "2"}, ids=[goal["id"]]) == erased
    assert files_holding(served.folder, "quokkaberg") == []
    assert served.post(token, "goals.add", {wire.KEY: "1"}, title="Find the quokkaberg").status_code == 400


def test_files_go_up_and_down_and_the_servers_own_stay_out_of_it(tmp_path, embedder, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with Served(tmp_path / "server", embedder, "[server]\nupload_megabytes = 1") as served:
        ada, bo = served.token("ada"), served.token("bo")

        def upload(call, content, **query):
            return served.http.post(f"/v1/{call}", content=content, params=query, headers=bearer(bo))

        served.call(ada, "remember", title="The van is blue")
        download = served.post(ada, "export")
        assert json.loads(download.headers[wire.ANSWER]) == {"memories": 1, "turns": 0}
        assert upload("import_from", download.content, trust=True).json()["memories"] == 1
        assert served.call(bo, "memories")[0]["standing"] == "verified"
        assert upload("import_from", iter([b" " * 600_000] * 2)).status_code == 413

        project = repository(tmp_path / "checkout", "https://git.example/operator/undisclosed.git")
        talk = transcript(tmp_path / "talk.jsonl", "s", project, ["Hello there", "Hello"]).read_bytes()
        answers = [
            upload("import_from", talk, name="../../talk.jsonl"),
            upload("import_from", b"{broken", name="bad.json"),
            upload("skills.install", SKILL + b"See {baseDir}."),
            upload("see", b"no image"),
            served.post(bo, "skills.load", name="tidy"),
            served.post(bo, "status"),
            served.post(bo, "erase", ids=["s"]),
        ]
        assert answers[0].json()["turns"] == 2 and "bad.json" in answers[1].text and "Sweep" in answers[4].text
        assert not [each.text for each in answers if str(tmp_path) in each.text or "undisclosed" in each.text]
        assert b"tidy/SKILL.md" in served.post(bo, "skills.export", name="tidy").content
    assert not [*scratch.glob("cingulum-*")] and not (scratch / "talk.jsonl").exists()


def test_logs_and_metrics_hold_no_content_owner_or_token(served, caplog, monkeypatch):
    def crash(self, request):
        raise RuntimeError(request)

    token, admin = served.token("quokkaowner"), served.token("root", "admin")
    caplog.set_level(logging.INFO, "cingulum")
    monkeypatch.setattr(Brain, "_recall", crash)
    served.call(token, "remember", title="The quokka is blue")
    served.post(token, "get", id="quokka"), served.post(token, "quokka"), served.post("cing_quokka", "status")
    failed = served.post(token, "episode", description="quokka")
    call = {"name": "recall", "arguments": {"query": "quokka", "conversation": True}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    tool = served.http.post(
        "/mcp", json=message, headers={**bearer(token), "Accept": "application/json, text/event-stream"}
    )
    metrics = served.http.get("/metrics", headers=bearer(admin)).text
    assert failed.status_code == 500 and tool.json()["result"]["isError"] and caplog.text.count("RuntimeError at") == 2
    assert 'cingulum_requests_total{route="/v1/remember",status="200"} 1.0' in metrics and "/v1/get 404" in caplog.text
    assert not any(each in caplog.text + metrics + failed.text + tool.text for each in ("quokka", token))


def test_a_record_that_takes_no_write_is_a_503_until_it_does(tmp_path, embedder, monkeypatch):
    for module, name in ((routes, "READY_SECONDS"), (database, "PROBE_SECONDS"), (database, "BUSY_SECONDS")):
        monkeypatch.setattr(module, name, 0)
    with Served(tmp_path / "server", embedder) as served, closing(sqlite3.connect(served.folder / "brain.db")) as other:
        token = served.token()
        assert served.call(token, "memories") == [] and served.http.get("/health/ready").status_code == 200
        other.execute("begin immediate")
        for response in (served.http.get("/health/ready"), served.post(token, "remember", title="The van is blue")):
            assert response.status_code == 503 and response.headers["Retry-After"] and "brain.db" not in response.text
        assert served.http.get("/health/live").status_code == 200
        other.rollback()
        assert served.http.get("/health/ready").status_code == 200


def tokens(*arguments):
    return json.loads(CliRunner().invoke(app, ["tokens", *arguments, "--json"], catch_exceptions=False).stdout)


@pytest.mark.slow
def test_from_the_terminal_a_token_is_shown_once_and_a_stop_finishes_what_is_in_flight(folder):
    configure(folder, '[embedder]\nmodel = "off"')
    made, spare = tokens("create", "ada", "--org", "acme"), tokens("create", "--role", "reader")
    assert (
        CliRunner().invoke(app, ["tokens", "create", "../ada"]).exit_code == 1
        and files_holding(folder, made["token"][5:]) == []
    )
    with subprocess.Popen(
        [COMMAND, "serve", "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            url = process.stdout.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            with httpx2.Client(base_url=url, headers=bearer(made["token"]), trust_env=False, timeout=60) as http:
                assert http.get("/v1/whoami", headers=bearer(spare["token"])).json()["owner"] == "local"
                assert tokens("revoke", spare["id"])["revoked_at"]
                assert http.get("/v1/whoami", headers=bearer(spare["token"])).status_code == 401

                def slowly():
                    yield b'{"title": "The van'
                    assert http.get("/health/live").is_success
                    process.send_signal(signal.SIGTERM)
                    with pytest.raises(httpx2.TransportError):
                        while not threading.Event().wait(0.02):
                            http.get("/health/live")
                    yield b' is blue"}'

                assert http.post("/v1/remember", content=slowly()).json()["outcome"] == "stored"
            assert process.wait(60) == 0 and "/v1/remember 200" in process.stderr.read()
        finally:
            process.kill()
    # The log goes when the last connection closes.
    assert not (folder / "brain.db-wal").exists()
    listed = tokens("list", "ada")
    assert [(each["role"], each["organisations"], "token" in each) for each in listed] == [("agent", ["acme"], False)]
