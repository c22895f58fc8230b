"""Keeps the server's paths and its database's address out of answers. What owners wrote is never touched."""

import os
import re
import sys
import tempfile
from dataclasses import fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import cingulum
from cingulum.api.calls import Call
from cingulum.errors import Error, NewerFormat, StorageError
from cingulum.tenants import Tenants

HIDDEN = "…"
UNAVAILABLE = "the server's storage is unavailable; try again shortly"
# The fields of answers, and the whole answers, in which the brain speaks of itself.
_FIELDS = frozenset(
    [
        "path",
        "degraded",
        "hints",
        "notes",
        "out_of_reach",
        "problems",
        "problem",
        "failures",
        "refused",
        "left",
        "stopped",
    ]
)
_HOLDERS = frozenset(["found", "extracted"])
_CALLS = frozenset(
    ["reindex", "files.problems", "extraction.problems", "models.check", "skills.refused", "skills.export"]
)


class Discretion:
    def __init__(self, tenants: Tenants) -> None:
        places = [tenants.folder, Path(tempfile.gettempdir()), Path.home(), Path(sys.prefix)]
        places += [Path(cingulum.__file__).parent, Path(os.environ.get("HF_HOME") or tenants.folder)]
        names = {str(each) for place in places for each in (place, place.resolve()) if each.parent != each}
        longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        self._anywhere = re.compile(
            rf"{re.escape(tenants.database.name)}|(?:{longest_first})(?:/cingulum-\w+(?:/upload)?)?\b"
        )
        self._own = re.compile(re.escape(str(tenants.folder)))

    def error(self, error: Error) -> Error:
        if isinstance(error, StorageError):
            return (NewerFormat if isinstance(error, NewerFormat) else StorageError)(UNAVAILABLE)
        error.args = (self._anywhere.sub(HIDDEN, str(error)),)
        return error

    def answer(self, call: Call, value: Any) -> Any:
        if call.name == "skills.load":
            return self._own.sub(HIDDEN, value)
        if call.name.startswith(("routines.", "skills.")) and isinstance(value, list):
            return [self._record(each) for each in value]
        if hasattr(value, "degraded") and isinstance(value, list):
            vars(value)["degraded"] = self._text(vars(value)["degraded"])
        return self._text(value) if call.name in _CALLS else self._record(value)

    def _record(self, value: Any) -> Any:
        if not is_dataclass(value) or isinstance(value, type):
            return value
        changes = {
            name: self._record(held) if name in _HOLDERS else "" if name == "folder" else self._text(held)
            for name in _watched(type(value))
            if (held := getattr(value, name))
        }
        return replace(value, **changes) if changes else value

    def _text(self, value: Any) -> Any:
        if isinstance(value, str | Path):
            return self._anywhere.sub(HIDDEN, str(value))
        if isinstance(value, dict):
            return {self._text(name): self._text(each) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return list(map(self._text, value))
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{each.name: self._text(getattr(value, each.name)) for each in fields(value)})
        return value


@cache
def _watched(kind: Any) -> list[str]:
    return [each.name for each in fields(kind) if each.name in {*_FIELDS, *_HOLDERS, "folder"}]
