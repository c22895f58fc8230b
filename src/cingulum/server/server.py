"""The team's server, on a socket."""

import logging
import threading

from cingulum.errors import Error
from cingulum.server.app import App
from cingulum.serving.listener import Listener
from cingulum.tenants import Tenants

log = logging.getLogger("cingulum.server")


class Server(Listener):
    def __init__(self, tenants: Tenants, host: str = "127.0.0.1", port: int = 0) -> None:
        self._tenants, self.app = tenants, App(tenants, [host])
        super().__init__(self.app, host, port, tenants.settings.server)

    def run(self) -> None:
        threading.Thread(target=self._warm_up, daemon=True).start()
        super().run()

    def _warm_up(self) -> None:
        try:
            if embedder := self._tenants.embedder:
                embedder.embed(["ready"], query=True)
        except Error as error:
            log.warning("%s", error)
