"""A server's address, and the folder that this machine keeps for it. The hook imports this, so it uses little."""

# ruff: noqa: PTH111, PTH117, PTH118

import os
import re
import sys
import zlib

from cingulum.errors import InvalidInput

TOKEN_VARIABLE = "CINGULUM_TOKEN"
LOGIN = "login"
_FORM = r"(https?)://([a-z0-9._-]+|\[[0-9a-f:.]+\])(?::(\d{1,5}))?((?:/[\w.~%-]*)*)(?:\?owner=([\w.@+-]+))?"
_LOOPBACK = r"localhost|\[::1\]|127(\.(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)){3}"
_USUAL_PORTS = {"http": "80", "https": "443"}


def is_address(location: object) -> bool:
    return isinstance(location, str) and location[:8].lower().startswith(("http://", "https://"))


class Address:
    """`server` is in one spelling. `?owner=NAME` after it names an organisation to act in.

    No error quotes what was given, since someone may have put a token there.
    """

    def __init__(self, text: str, owner: str | None = None) -> None:
        parts = re.fullmatch(_FORM, text.strip(), re.IGNORECASE | re.ASCII)
        if not parts or int(parts[3] or 0) > 0xFFFF:
            raise InvalidInput(
                "a server's address is https://HOST[:PORT][/PATH][?owner=NAME]; the token goes to `cingulum login`"
            )
        scheme, host, port = parts[1].lower(), parts[2].lower(), parts[3]
        self.is_loopback = bool(re.fullmatch(_LOOPBACK, host))
        if scheme == "http" and not self.is_loopback:
            raise InvalidInput(f"a token is not sent to {host} over plain http; use https://")
        self.server = f"{scheme}://{host}{'' if port in (None, _USUAL_PORTS[scheme]) else f':{port}'}"
        self.server += parts[4].rstrip("/")
        self.owner: str = owner or parts[5] or ""

    def __str__(self) -> str:
        return f"{self.server}?owner={self.owner}" if self.owner else self.server

    @property
    def folder(self) -> str:
        """It holds the token, this machine's settings and the hooks' quarters, and no conversation."""
        spelt = re.sub(r"[^a-z0-9.]+", "-", self.server.lower())[:80]
        return os.path.join(data_folder(), "cingulum-servers", f"{spelt}-{_short(self.server)}")

    @property
    def caller(self) -> str:
        """Tells apart those who reach the server as different owners. It is empty for whoever logged in."""
        token = os.environ.get(TOKEN_VARIABLE, "").strip()
        return _short(f"{self.owner} {token}") if self.owner or token else ""


def data_folder() -> str:
    """What platformdirs gives, without importing it."""
    if sys.platform == "win32":
        data = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif not os.path.isabs(data := os.environ.get("XDG_DATA_HOME", "")):
        data = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    return os.path.expanduser(data)


def _short(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"
