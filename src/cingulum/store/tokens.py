"""A server's tokens. Only a digest of each is kept, which is enough for a secret of 256 random bits."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import bindparam, select

from cingulum.errors import NotFound
from cingulum.store.database import Database
from cingulum.store.schema import tokens

PREFIX = "cing_"
_LIVE = select(tokens).where(tokens.c.digest == bindparam("digest"), tokens.c.revoked_at.is_(None))


@dataclass(frozen=True, slots=True)
class Token:
    id: str
    owner: str
    role: str
    organisations: tuple[str, ...]
    label: str
    created_at: datetime
    revoked_at: datetime | None = None


def create(
    database: Database, owner: str, role: str, organisations: Sequence[str] = (), label: str = ""
) -> tuple[Token, str]:
    """Gives the token and its secret, which cannot be had again."""
    secret = PREFIX + secrets.token_hex(32)
    token = Token(secrets.token_hex(6), owner, role, tuple(dict.fromkeys(organisations)), label, datetime.now(UTC))
    row = {name: getattr(token, name) for name in ("id", "role", "organisations", "label", "created_at")}
    with database.writing() as connection:
        connection.execute(tokens.insert().values(digest=_digest(secret), holder=owner, **row))
    return token, secret


def find(database: Database, secret: str) -> Token | None:
    """Read afresh each time, so that a revocation holds at once on every server."""
    with database.reading() as connection:
        row = connection.execute(_LIVE, {"digest": _digest(secret)}).first()
    return _token(row) if row else None


def listed(database: Database, owner: str | None = None) -> list[Token]:
    wanted = select(tokens).order_by(tokens.c.created_at)
    with database.reading() as connection:
        return list(map(_token, connection.execute(wanted.where(tokens.c.holder == owner) if owner else wanted)))


def revoke(database: Database, id: str) -> Token:
    with database.writing() as connection:
        live = tokens.update().where(tokens.c.id == id, tokens.c.revoked_at.is_(None))
        connection.execute(live.values(revoked_at=datetime.now(UTC)))
        row = connection.execute(select(tokens).where(tokens.c.id == id)).first()
    if row is None:
        raise NotFound("no token has that id; `cingulum tokens list` shows them")
    return _token(row)


def drop_owner(database: Database, owner: str) -> int:
    """Delete an owner's tokens, and take them out of others' organisations. Gives how many were deleted."""
    with database.writing() as connection:
        for row in connection.execute(select(tokens).where(tokens.c.organisations != ())).all():
            if owner in row.organisations:
                others = tuple(each for each in row.organisations if each != owner)
                connection.execute(tokens.update().where(tokens.c.digest == row.digest).values(organisations=others))
        return connection.execute(tokens.delete().where(tokens.c.holder == owner)).rowcount


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _token(row: Any) -> Token:
    return Token(row.id, row.holder, row.role, row.organisations, row.label, row.created_at, row.revoked_at)
