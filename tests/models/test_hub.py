"""Downloads, by the hub's real client from a hub on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

import cingulum
from cingulum.models import hub

FILES = {"tokenizer.json": b"{}", "model.onnx": b"graph", hub.POOLING_FILE: b'{"pooling_mode_cls_token": true}'}


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name = self.path.partition("/resolve/main/")[2]
        self.send_response(self.server.faults.get(name, 200 if name in FILES else 404))
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", f'"{name.encode().hex()}"')
        self.send_header("Content-Length", str(len(FILES.get(name, b""))))
        self.end_headers()
        return FILES.get(name, b"")

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def faults(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.faults, url = {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "assets"))
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
        yield server.faults
        server.shutdown()


def test_a_file_that_failed_to_come_is_not_taken_for_absent(faults):
    # A status that the client does not spend half a minute retrying.
    faults[hub.POOLING_FILE] = 507
    with pytest.raises(cingulum.ModelUnavailable, match="could not be downloaded"):
        hub.fetch("acme/small")
    assert hub.find_local("acme/small") is None
    faults.clear()
    files = hub.fetch("acme/small")
    assert (files.graph.read_bytes(), files.pooling.read_bytes()) == (b"graph", FILES[hub.POOLING_FILE])
    with pytest.raises(cingulum.ModelUnavailable, match="does not have it"):
        faults["tokenizer.json"] = 401
        hub.fetch("acme/missing")
