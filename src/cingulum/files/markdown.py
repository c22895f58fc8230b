"""One memory as a Markdown file with YAML front matter, and back."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, get_args

from cingulum.errors import InvalidInput
from cingulum.files import front_matter, wikilinks
from cingulum.files.encodings import unix_lines
from cingulum.records import MAX_BODY_BYTES, MAX_TITLE_CHARACTERS, About, Kind, Memory, Origin, Standing, State

# Where the id goes in a note that has an `id` of its own.
SPARE_ID = "cingulum_id"
_CHOICES = {"kind": Kind, "about": About, "origin": Origin, "standing": Standing, "state": State}
_TIMES = ("at", "written_at", "until")
_OPTIONAL = ("replaced_by", "reason", "session")
_EXACT = ("exact_title", "exact_body")
_NAMES = (*_CHOICES, "scope", *_TIMES, *_OPTIONAL, "pinned", "version")
_ID = re.compile(r"[A-Za-z0-9][\w.-]{0,99}", re.ASCII)
_SOURCE = re.compile("[mt][a-z2-7]{19}")
_ID_LINE = re.compile(rf"""^(?:{SPARE_ID}|id): *["']?({_ID.pattern})""", re.MULTILINE | re.ASCII)
_HEADING = re.compile(r"#{1,6}\s+(\S.*)")
_FENCED_CODE = re.compile(r"^(```|~~~).*?^\1", re.MULTILINE | re.DOTALL)
_CONFLICT = re.compile(r"^<{7} .*\n(?:(?!<{7} ).*\n)*?>{7} ", re.MULTILINE)
_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0", "null"), False)
_SLUG_CHARACTERS = 60
# Long enough for a sentence, and short enough for a line of a list.
_CUT_TITLE_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class Sheet:
    """A file as it was read. `values` holds those of a memory's fields that its front matter gives."""

    front: str
    fields: Mapping[str, Any]
    rest: str
    values: Mapping[str, Any]
    entries: list[wikilinks.Entry]

    @property
    def id(self) -> str | None:
        id = self.fields.get(SPARE_ID) or self.fields.get("id")
        return id if isinstance(id, str) and _ID.fullmatch(id) else None

    @property
    def sources(self) -> tuple[str, ...]:
        """Notes often have `sources` of their own, such as addresses. Only a list of the brain's ids is the brain's."""
        given = self.fields.get("sources")
        is_ours = isinstance(given, list) and all(isinstance(each, str) and _SOURCE.fullmatch(each) for each in given)
        return tuple(given or ()) if is_ours else ()

    def own_lines(self, id: str) -> str:
        return front_matter.without(self.front, _names(self._id_key(id), bool(self.sources)))

    def wording(self, name: str | None = None) -> tuple[str, str]:
        """The title and body. A note needs no heading, and is given its file's `name` to fall back on."""
        found = _headed(self.rest) or (None if name is None else _unheaded(self, name))
        if not found:
            raise InvalidInput("the memory has no `# title` line")
        title, body = found
        if len(title) > MAX_TITLE_CHARACTERS or len(body.encode()) > MAX_BODY_BYTES:
            raise InvalidInput(
                f"a title may have {MAX_TITLE_CHARACTERS} characters, and a body {MAX_BODY_BYTES:,} bytes"
            )
        exact_title, exact_body = (str(self.values.get(each, "")) for each in _EXACT)
        # An edit to the visible text wins over the exact copy.
        return exact_title if one_line(exact_title) == title else title, (
            exact_body if _tidy(exact_body) == body else body
        )

    def memory(self) -> Memory:
        if not self.id:
            raise InvalidInput("`id` must be made of letters and digits")
        for name in (*_CHOICES, "at", "written_at"):
            if name not in self.values and name != "state":
                raise InvalidInput(f"the memory's front matter has no `{name}`")
        title, body = self.wording()
        given = {name: value for name, value in self.values.items() if name in _NAMES}
        return Memory(id=self.id, title=title, body=body, sources=self.sources, **given)

    def showing(self, memory: Memory, links: Iterable[tuple[str, str]]) -> str:
        """This file changed as little as possible to show a memory."""
        key = self._id_key(memory.id)
        shows_sources = bool(self.sources) or "sources" not in self.fields
        wanted = _fields(memory if shows_sources else replace(memory, sources=()), links, key)
        front = front_matter.update(self.front, wanted, _names(key, shows_sources))
        wording = one_line(memory.title), _tidy(memory.body)
        as_written = (rest for rest in (self.rest, f"# {self.rest.lstrip()}") if _headed(rest) == wording)
        return f"---\n{front}---\n{next(as_written, None) or text_of(memory)}"

    def unlinked(self, ids: Collection[str]) -> str:
        """This file without its links to some memories."""
        wanted = wikilinks.properties((entry.type, entry.text) for entry in self.entries if entry.id not in ids)
        names = [*wikilinks.TYPES, *(["replaced_by"] if self.values.get("replaced_by") in ids else [])]
        return f"---\n{front_matter.update(self.front, wanted, names)}---\n{self.rest}" if self.front else self.rest

    def _id_key(self, id: str) -> str:
        is_theirs = self.fields.get("id") not in (None, "", id) and "standing" not in self.fields
        return SPARE_ID if SPARE_ID in self.fields or is_theirs else "id"


def slug(memory: Memory) -> str:
    """A lower-case ASCII file stem. Its suffix keeps equal titles, and names such as `con`, apart."""
    letters = unicodedata.normalize("NFKD", memory.title).encode("ascii", "ignore").decode().lower()
    words = "-".join(re.findall(r"[a-z0-9]+", letters))[:_SLUG_CHARACTERS].rstrip("-")
    return f"{words or 'memory'}-{hashlib.sha256(memory.id.encode()).hexdigest()[:12]}"


def one_line(text: str) -> str:
    return " ".join(text.split())


def render(memory: Memory, links: Iterable[tuple[str, str]] = (), own_lines: str = "") -> str:
    """`links` are (type, text), and `own_lines` the user's front matter."""
    key = SPARE_ID if re.search("^id *:", own_lines, re.MULTILINE) else "id"
    memory = replace(memory, sources=()) if re.search("^sources *:", own_lines, re.MULTILINE) else memory
    return f"---\n{front_matter.dump(_fields(memory, links, key))}{own_lines}---\n{text_of(memory)}"


def is_memory(fields: Mapping[str, Any]) -> bool:
    return "standing" in fields and ("id" in fields or SPARE_ID in fields)


def is_our_id(text: str) -> bool:
    return bool(re.fullmatch("m[a-z2-7]{19}", text))


def read(text: str) -> Sheet:
    """InvalidInput names what is wrong, and never quotes it."""
    front, fields, rest = front_matter.split(unix_lines(text))
    values = {name: _value(name, fields[name]) for name in (*_NAMES, *_EXACT) if fields.get(name)}
    if "scope" in fields:
        values.setdefault("scope", "")
    values = {name: value for name, value in values.items() if value is not None}
    return Sheet(front, fields, rest, values, wikilinks.read(fields))


def parse(text: str) -> Memory:
    """Read what `render` wrote."""
    return read(text).memory()


def conflicts(text: str) -> int:
    """How many of git's merge conflicts a text holds."""
    return len(_CONFLICT.findall(text)) if "<<<<<<< " in text else 0


def own_conflicts(text: str) -> int:
    """How many of them the brain wrote itself, which it shows by keeping an exact copy of the body."""
    exact = re.search(r"^exact_body: .*", text.partition("\n---")[0], re.MULTILINE)
    return exact[0].count("<<<<<<< ") if exact else 0


def id_in(text: str) -> str | None:
    """Whose file this is, even if it is malformed."""
    ids = _ID_LINE.findall(text.partition("\n---")[0])
    return ids[-1 if f"\n{SPARE_ID}:" in text.partition("\nid:")[2] else 0] if ids else None


def _names(id_key: str, with_sources: bool) -> tuple[str, ...]:
    return (id_key, *_NAMES, *_EXACT, *wikilinks.TYPES, *["sources"] * with_sources)


def _fields(memory: Memory, links: Iterable[tuple[str, str]], id_key: str) -> front_matter.Fields:
    fields: dict[str, Any] = {id_key: memory.id} | {name: getattr(memory, name) for name in (*_CHOICES, "scope")}
    fields |= {name: time.isoformat() for name in _TIMES if (time := getattr(memory, name))}
    fields |= {name: value for name in _OPTIONAL if (value := getattr(memory, name))}
    if memory.sources:
        fields["sources"] = list(memory.sources)
    if memory.pinned:
        fields["pinned"] = "true"
    fields["version"] = str(memory.version)
    # Markdown cannot hold every kind of white space, so the rare text that needs it is kept here too.
    if memory.title != one_line(memory.title):
        fields["exact_title"] = memory.title
    if memory.body != _tidy(memory.body) or conflicts(memory.body):
        fields["exact_body"] = memory.body
    return fields | wikilinks.properties(links)


def text_of(memory: Memory) -> str:
    return f"# {one_line(memory.title)}\n" + (f"\n{_tidy(memory.body)}\n" if memory.body else "")


def _value(name: str, value: object) -> Any:
    if not isinstance(value, str):
        raise InvalidInput(f"`{name}` must be a single value")
    if name in _CHOICES:
        if (choice := value.strip().lower()) not in get_args(_CHOICES[name]):
            raise InvalidInput(f"`{name}` must be one of {', '.join(get_args(_CHOICES[name]))}")
        return choice
    if name in (*_TIMES, *_OPTIONAL) and value in ("null", "~"):
        return None
    if name == "replaced_by" and not _ID.fullmatch(value):
        raise InvalidInput("`replaced_by` must be a memory's id")
    if name == "version" and not re.fullmatch(r"[0-9]{1,9}", value):
        raise InvalidInput("`version` must be a whole number")
    if name in _TIMES:
        try:
            return datetime.fromisoformat(value.strip()).astimezone(UTC)
        except (ValueError, OverflowError, OSError):
            raise InvalidInput(f"`{name}` must be a time such as 2026-01-31T09:00:00Z") from None
    if name == "pinned":
        if value.lower() not in _TRUTHS:
            raise InvalidInput("`pinned` must be true or false")
        return _TRUTHS[value.lower()]
    return int(value) if name == "version" else value


def _headed(text: str) -> tuple[str, str] | None:
    first, _, below = text.lstrip().partition("\n")
    return (one_line(match[1]), _tidy(below)) if (match := _HEADING.match(first)) else None


def _unheaded(sheet: Sheet, name: str) -> tuple[str, str]:
    text = _tidy(sheet.rest)
    first, _, below = text.lstrip().partition("\n")
    if underline := re.match(r"(===+|---+)[ \t]*(\n|$)", below):
        return one_line(first), _tidy(below[underline.end() :])
    later = re.search(r"^# +(\S.*)", _FENCED_CODE.sub("", text), re.MULTILINE)
    if isinstance(title := later[1] if later else sheet.fields.get("title"), str) and title.strip():
        return one_line(title), text
    if not re.search(r"\w", first) or first.startswith(("```", "~~~", "|", "<", "![")):
        return one_line(re.sub("[-_]", " ", name)) or name, text
    if len(first := one_line(first)) > MAX_TITLE_CHARACTERS:
        return first[:_CUT_TITLE_CHARACTERS].rsplit(" ", 1)[0] + "…", text
    return re.sub(r"^[-*+>] +", "", first), _tidy(below)


def _tidy(body: str) -> str:
    return re.sub(r"\A[ \t\n]*\n", "", unix_lines(body).replace("\0", "").rstrip())
