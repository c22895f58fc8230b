"""One memory as a Markdown file with YAML front matter, and back."""

import hashlib
import io
import re
import unicodedata
from collections.abc import Mapping
from datetime import datetime
from typing import Any, get_args

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from cingulum.errors import InvalidInput
from cingulum.records import MAX_BODY_BYTES, MAX_TITLE_CHARACTERS, About, Kind, Memory, Origin, Standing, State

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_FIELD_LINE = re.compile(r"^[ \t]*([\w-]+):[ \t]+(\S.*)$", re.MULTILINE)
_CHOICES = {"kind": Kind, "about": About, "origin": Origin, "standing": Standing, "state": State}
_TIMES = ("at", "written_at", "until")
_SLUG_CHARACTERS = 60


def slug(memory: Memory) -> str:
    """A lower-case ASCII file stem. Its suffix keeps equal titles, and names such as `con`, apart."""
    letters = unicodedata.normalize("NFKD", memory.title).encode("ascii", "ignore").decode().lower()
    words = "-".join(re.findall(r"[a-z0-9]+", letters))[:_SLUG_CHARACTERS].rstrip("-")
    return f"{words or 'memory'}-{hashlib.sha256(memory.id.encode()).hexdigest()[:12]}"


def one_line(text: str) -> str:
    return " ".join(text.split())


def render(memory: Memory) -> str:
    fields: dict[str, object] = {name: getattr(memory, name) for name in ("id", *_CHOICES, "scope")}
    fields |= {name: time.isoformat() for name in _TIMES if (time := getattr(memory, name))}
    if memory.replaced_by:
        fields["replaced_by"] = memory.replaced_by
    fields["version"] = memory.version
    # Markdown cannot hold every kind of white space, so the rare text that needs it is kept here too.
    if memory.title != one_line(memory.title):
        fields["exact_title"] = memory.title
    if memory.body != _tidy(memory.body):
        fields["exact_body"] = memory.body
    yaml, front = YAML(), io.StringIO()
    yaml.width = 2**31
    # Only double quotes carry every control character and kind of line break unchanged.
    unusual = {name: value for name, value in fields.items() if isinstance(value, str) and not value.isprintable()}
    yaml.dump(fields | {name: DoubleQuotedScalarString(value) for name, value in unusual.items()}, front)
    body = f"\n{_tidy(memory.body)}\n" if memory.body else ""
    return f"---\n{front.getvalue()}---\n# {one_line(memory.title)}\n{body}"


def split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The front matter, with every value left as text, and what follows it."""
    match = _FRONT_MATTER.match(text)
    if not match:
        return {}, text
    try:
        fields = YAML(typ="base", pure=True).load(match[1])
    except (YAMLError, RecursionError, TypeError, ValueError):
        # People and models write `description: a: b`, which is clear enough but is not YAML.
        fields = {name: value.strip().strip("\"'") for name, value in _FIELD_LINE.findall(match[1])}
    return (fields, text[match.end() :]) if fields and isinstance(fields, dict) else ({}, text)


def is_memory(fields: Mapping[str, Any]) -> bool:
    return {"id", "standing"} <= fields.keys()


def parse(text: str) -> Memory:
    """Read what `render` wrote. InvalidInput names the field that is wrong, and never quotes it."""
    fields, rest = split_front_matter(_unix_lines(text))
    fields = {"state": "current", "version": "1"} | {k: v for k, v in fields.items() if isinstance(v, str) and v}
    heading, _, below = rest.lstrip().partition("\n")
    title, body = one_line(heading[2:]), _tidy(below)
    if not heading.startswith("# ") or not title:
        raise InvalidInput("the memory has no `# title` line")
    if len(title) > MAX_TITLE_CHARACTERS or len(body.encode()) > MAX_BODY_BYTES:
        raise InvalidInput(f"a title may have {MAX_TITLE_CHARACTERS} characters, and a body {MAX_BODY_BYTES:,} bytes")
    for name in ("id", "at", "written_at"):
        if name not in fields:
            raise InvalidInput(f"the memory's front matter has no `{name}`")
    for name, choices in _CHOICES.items():
        if fields.get(name) not in get_args(choices):
            raise InvalidInput(f"`{name}` must be one of {', '.join(get_args(choices))}")
    if not re.fullmatch(r"[0-9]{1,9}", fields["version"]):
        raise InvalidInput("`version` must be a whole number")
    exact_title, exact_body = fields.get("exact_title", title), fields.get("exact_body", body)
    return Memory(
        id=fields["id"],
        # An edit to the visible text wins over the exact copy.
        title=exact_title if one_line(exact_title) == title else title,
        body=exact_body if _tidy(exact_body) == body else body,
        scope=fields.get("scope", ""),
        at=_time(fields, "at"),
        written_at=_time(fields, "written_at"),
        until=_time(fields, "until") if "until" in fields else None,
        replaced_by=fields.get("replaced_by"),
        version=int(fields["version"]),
        **{name: fields[name] for name in _CHOICES},
    )


def _time(fields: Mapping[str, str], name: str) -> datetime:
    try:
        time = datetime.fromisoformat(fields[name])
        return time if time.tzinfo else time.astimezone()
    except (ValueError, OverflowError, OSError):
        raise InvalidInput(f"`{name}` must be a time such as 2026-01-31T09:00:00Z") from None


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _tidy(body: str) -> str:
    return _unix_lines(body).replace("\0", "").rstrip().lstrip("\n")
