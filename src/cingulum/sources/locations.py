"""From what a person typed to a source's type and location."""

import ipaddress
import re
from os import PathLike
from pathlib import Path
from urllib.parse import urlsplit

from cingulum.errors import InvalidInput
from cingulum.intake import gate
from cingulum.intake.redaction import redact
from cingulum.records import MAX_NAME_CHARACTERS
from cingulum.sources.entries import SourceType


def checked(given: str | PathLike[str], type: SourceType | None, variable: str, home: Path) -> tuple[SourceType, str]:
    type = None if type is None else gate.choice(type, SourceType, "the type")
    if isinstance(given, str) and "://" in given:
        type, location = _address(given.strip(), type, variable)
    elif variable:
        raise InvalidInput("only a peer's address takes a token")
    else:
        type, location = _path(gate.path(given, "the source").resolve(), type, home.resolve())
    if redact(location).kinds:
        raise InvalidInput("that location seems to hold a secret, and no secret is stored")
    if len(location) > MAX_NAME_CHARACTERS or not location.isprintable():
        raise InvalidInput(f"a source's location can have {MAX_NAME_CHARACTERS} characters, all of them printable")
    return type, location


def _address(address: str, type: SourceType | None, variable: str) -> tuple[SourceType, str]:
    try:
        parts = urlsplit(address)
        _ = parts.port
    except ValueError:
        raise InvalidInput("that is not an address that can be read") from None
    type = type or ("peer" if variable else "web")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise InvalidInput("a source's address must begin with http:// or https://, and name a host")
    if "@" in parts.netloc:
        raise InvalidInput("an address cannot hold a name or a password, since no secret is stored")
    if type in ("folder", "git"):
        raise InvalidInput(f"a {type} source is a path on this machine; clone or mount it first")
    if (type == "peer") != bool(variable):
        raise InvalidInput("a peer's address, and no other, needs the name of the variable that holds its token")
    if variable and (not re.fullmatch(r"[A-Z_][A-Z0-9_]{0,63}", variable) or redact(variable).kinds):
        raise InvalidInput("give the name of an environment variable, such as TEAM_TOKEN, and not the token itself")
    if variable and parts.scheme == "http" and not _is_loopback(parts.hostname):
        raise InvalidInput("a token is sent only over https, or to this machine")
    return type, parts._replace(fragment="").geturl()


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _path(path: Path, type: SourceType | None, home: Path) -> tuple[SourceType, str]:
    from cingulum.sources.folder import SUFFIXES

    if not path.exists():
        raise InvalidInput(f"{path} does not exist")
    if path.is_relative_to(home):
        raise InvalidInput("a brain cannot be its own source")
    is_brain = (path / "brain.db").is_file()
    is_repository = (path / ".git").exists() or ((path / "HEAD").is_file() and (path / "objects").is_dir())
    type = type or ("peer" if is_brain else "git" if is_repository else "folder")
    is_documents = not is_brain and (path.is_dir() or path.suffix.lower() in SUFFIXES)
    fits, wanted = {
        "peer": (is_brain, "a brain"),
        "git": (is_repository, "the top of a git repository"),
        "folder": (is_documents, "a folder of documents, or a Markdown, text or HTML file"),
        "web": (False, "an address"),
    }[type]
    if not fits:
        raise InvalidInput(f"{path} is not {wanted}")
    return type, str(path)
