"""A real server on loopback, in a thread of the test's own process."""

import threading

import httpx2

from cingulum.server.server import Server
from cingulum.store import tokens
from cingulum.tenants import Tenants


class Served:
    """`config` is the text of its config.toml."""

    def __init__(self, folder, embedder=None, config=None, port=0, **options):
        folder.mkdir(parents=True, exist_ok=True)
        if config is not None:
            (folder / "config.toml").write_text(config)
        self.folder = folder
        self.tenants = Tenants(folder, embedder, **options)
        self.server = Server(self.tenants, port=port)
        self.url = self.server.url
        self.http = httpx2.Client(base_url=self.url, trust_env=False, timeout=60)
        self._thread = threading.Thread(target=self.server.run, daemon=True)
        self._thread.start()

    def token(self, owner="ada", role="person", organisations=()):
        return tokens.create(self.tenants.database, owner, role, organisations)[1]

    def post(self, token, call, /, headers=None, **arguments):
        return self.http.post(f"/v1/{call}", json=arguments, headers={**bearer(token), **(headers or {})})

    def call(self, token, call, /, headers=None, **arguments):
        response = self.post(token, call, headers, **arguments)
        assert response.status_code == 200, response.text
        return response.json()

    def close(self):
        if self._thread.is_alive():
            self.http.close()
            self.server.stop()
            self._thread.join()
            self.tenants.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


def bearer(token):
    return {"Authorization": f"Bearer {token}"}
