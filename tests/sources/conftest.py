import gzip
import threading
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import cingulum


@pytest.fixture
def brains(tmp_path, clock):
    """Opens brains by name. They go by words alone, which is quick."""
    with ExitStack() as stack:
        yield lambda name, **options: stack.enter_context(
            cingulum.open(tmp_path / name, **{"embedder": "off", "clock": clock, **options})
        )


@pytest.fixture
def own(brains):
    return brains("own")


@pytest.fixture
def docs(tmp_path):
    (path := tmp_path / "docs").mkdir()
    return path


class Site(ThreadingHTTPServer):
    """`pages` maps a path to a status, headers and a body, which may be a generator of bytes."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.requests = {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def put(self, path, text, type="text/html", **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        self.pages[path] = (
            200,
            {"Content-Type": type, "Content-Encoding": "gzip", **headers},
            gzip.compress(text.encode()),
        )
        return self.url + path


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = self.server.pages.get(self.path, (404, {}, b""))
        conditions = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
        if any(name in headers and self.headers[asked] == headers[name] for name, asked in conditions.items()):
            status, body = 304, b""
        self.server.requests.append((self.path, status))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            for piece in [body] if isinstance(body, bytes) else body:
                self.wfile.write(piece)

    def log_message(self, *_):
        pass


@pytest.fixture
def sites():
    made = []
    yield lambda: made.append(Site()) or made[-1]
    for site in made:
        site.shutdown()
        site.server_close()
