"""The headers of the JSON API, and its errors."""

import json
from dataclasses import dataclass

from cingulum import errors
from cingulum.api.calls import Role

PREFIX = "/v1/"
# Each value is UTF-8, percent-encoded.
SCOPE, OWNER, ACTOR, KEY = "Cingulum-Scope", "Cingulum-Owner", "Cingulum-Actor", "Idempotency-Key"
# With a download, whose body is a zip, the call's own answer.
ANSWER = "Cingulum-Answer"

STATUSES: dict[type[errors.Error], int] = {
    errors.InvalidInput: 400,
    errors.Unauthorized: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.TooLarge: 413,
    errors.ModelUnavailable: 424,
    errors.Busy: 429,
    errors.StorageError: 503,
}


@dataclass(frozen=True, slots=True)
class Identity:
    """Who a token is, and what it is talking to."""

    owner: str
    role: Role
    organisations: tuple[str, ...]
    version: str


def status_of(error: errors.Error) -> int:
    return next((STATUSES[kind] for kind in type(error).__mro__ if kind in STATUSES), 500)


def write_error(error: errors.Error) -> bytes:
    name = next(kind.__name__ for kind in type(error).__mro__ if kind.__module__ == errors.__name__)
    return json.dumps({"error": name, "message": str(error)}).encode()


def read_error(body: bytes) -> errors.Error | None:
    """None if it is not one of ours, as when a proxy answers."""
    try:
        said = json.loads(body)
        kind, message = getattr(errors, said["error"], errors.Error), str(said["message"])
    except (ValueError, TypeError, KeyError):
        return None
    return kind(message) if isinstance(kind, type) and issubclass(kind, errors.Error) else None
