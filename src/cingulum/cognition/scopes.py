"""Scopes are paths such as `acme:web:billing`. A reader sees its own and its ancestors'."""

from cingulum.errors import InvalidInput
from cingulum.records import MAX_NAME_CHARACTERS, MAX_SCOPE_DEPTH

GLOBAL = ""
EVERY = "*"


def checked(scope: object, *, reading: bool = False) -> str:
    if not isinstance(scope, str):
        raise InvalidInput(f"a scope must be text, not {type(scope).__name__}")
    if scope == EVERY and not reading:
        raise InvalidInput('the scope "*" means every scope, and is only for reading')
    if scope in (GLOBAL, EVERY):
        return scope
    if (depth := scope.count(":") + 1) > MAX_SCOPE_DEPTH:
        raise InvalidInput(f"a scope can be {MAX_SCOPE_DEPTH} levels deep; this one has {depth}")
    if len(scope) > MAX_NAME_CHARACTERS:
        raise InvalidInput(f"a scope can have {MAX_NAME_CHARACTERS} characters; this one has {len(scope)}")
    levels = [level.strip() for level in scope.split(":")]
    if not all(level and level != EVERY and level.isprintable() for level in levels):
        raise InvalidInput(f"{scope!r} is not a scope; write names between colons, as in acme:web")
    return ":".join(levels)


def lineage(scope: str) -> list[str]:
    """The scopes that a reader sees, nearest first."""
    levels = scope.split(":") if scope else []
    return [":".join(levels[:depth]) for depth in range(len(levels), -1, -1)]
