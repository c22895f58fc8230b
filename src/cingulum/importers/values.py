"""Takes values out of records whose shape cannot be trusted."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from cingulum.importers.limits import BadRecord


def as_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: object) -> str:
    """A string or a number as text. Anything else is empty."""
    return str(value) if isinstance(value, str | int | float) and not isinstance(value, bool) else ""


def as_json(value: object) -> str:
    """Text as it is, and a structure as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=str)


def require_dict(value: object, what: str = "the record") -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadRecord(f"{what} is missing or is not a JSON object")
    return value


def first(fields: Mapping[str, Any], *names: str) -> Any:
    """The first of these fields that holds something."""
    return next((fields[name] for name in names if fields.get(name) not in (None, "")), None)


def first_text(fields: Mapping[str, Any], *names: str) -> str:
    return next((text for name in names if (text := as_text(fields.get(name)))), "")


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """One spelling for `Created At`, `created_at`, `createdAt` and `Created at (local)`. `(UTC)` is kept, as `utc`."""
    name = re.sub(r"\((utc|gmt)\)", "utc", unicodedata.normalize("NFKC", name[:100]).lower())
    return re.sub(r"\([^()]*\)|[\W_]", "", name)


def plain_fields(value: object) -> dict[str, Any]:
    return {plain_name(name): field for name, field in as_dict(value).items()}


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:20]
