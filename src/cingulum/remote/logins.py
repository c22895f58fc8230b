"""Where a token comes from: the caller, the environment, or a file that only the user can read."""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

from cingulum.errors import InvalidInput, StorageError, Unauthorized
from cingulum.remote.address import LOGIN, TOKEN_VARIABLE, Address

_TOKEN = re.compile(r"[!-~]{1,500}")


def token_for(address: Address, given: str | None = None) -> str:
    if given is not None:
        return checked(given)
    if token := os.environ.get(TOKEN_VARIABLE, "").strip() or _kept_token(address):
        return checked(token)
    raise Unauthorized(f"there is no token for {address.server}; run `cingulum login {address.server}`")


def checked(token: object) -> str:
    """A library would quote a header that it cannot send."""
    if not isinstance(token, str) or not _TOKEN.fullmatch(token := token.strip()):
        raise InvalidInput("a token is one word of ASCII characters")
    return token


def kept(address: Address) -> dict[str, str]:
    """The token and its owner. Empty if the file is missing or damaged."""
    try:
        fields = json.loads(Path(address.folder, LOGIN).read_bytes())
        return {name: str(fields[name]) for name in ("token", "owner")}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}
    except OSError as error:
        raise StorageError(f"cannot read the token in {address.folder}: {error.strerror}") from error


def keep(address: Address, token: str, owner: str) -> Path:
    descriptor, draft = tempfile.mkstemp(dir=make_folder(address))
    with os.fdopen(descriptor, "w", encoding="ascii") as file:
        json.dump({"token": token, "owner": owner}, file)
    return Path(draft).replace(Path(address.folder, LOGIN))


def drop(address: Address) -> bool:
    try:
        Path(address.folder, LOGIN).unlink()
    except FileNotFoundError:
        return False
    return True


def make_folder(address: Address) -> Path:
    folder = Path(address.folder)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"cannot create {folder}: {error.strerror}") from error
    return folder


def _kept_token(address: Address) -> str:
    token, path = kept(address).get("token", ""), Path(address.folder, LOGIN)
    if token and sys.platform != "win32" and path.stat().st_mode & 0o077:
        raise Unauthorized(f"others may read {path}; run `cingulum login {address.server}` again")
    return token
