"""YAML front matter. What we write ourselves is read and written without the YAML library, which is slow to load."""

import io
import re
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from cingulum.errors import InvalidInput
from cingulum.records import MAX_NESTING

Fields = Mapping[str, str | list[str]]

_FENCED = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_OPENED = re.compile(r"\A\s*---[ \t]*\n(?:#.*\n|\n)*[\w-]+:")
_FIELD_LINE = re.compile(r"^[ \t]*([\w-]+):[ \t]+(\S.*)$", re.MULTILINE)
# The fields by which a memory, a skill or an agent's note is known. To take them for prose would lose what they say.
_TELLING = "(?:id|kind|about|scope|standing|name|description|type)"
_TELLING_LINE = re.compile(rf"^[ \t]*{_TELLING}[ \t]*[:=]", re.MULTILINE)
_RULE = r"[ \t]*(?:-{2,}+|[—–][-—–]*+)[ \t]*"
_NEARLY_FENCED = re.compile(
    rf"\s*+(?:[^\n`~]+\n\s*+){{0,2}}?{_RULE}\n(?P<fields>(?:[ \t]*[\w-]+[ \t]*[:=].*\n|[ \t]*(?:- .*)?\n)++){_RULE}$",
    re.MULTILINE,
)
_OPENING_CHARACTERS = 4000
# As pasted from a web page, or typed where quotes curl by themselves.
_HARD_SPACE = re.compile(r"^([ \t]*[\w-]+:)\xa0", re.MULTILINE)
_CURLY_QUOTES = re.compile(rf"^([ \t]*{_TELLING}: +)[“‘]([\w:.-]+)[”’](?=\s)", re.MULTILINE)
_PLAIN = r"[A-Za-z0-9](?:[A-Za-z0-9_./:+-]*[A-Za-z0-9_])?"
_SIMPLE_LINE = re.compile(rf"""(?:([a-z_]+):|  -)(?: (?:({_PLAIN})|"([^"\\]*)"|'([^']*)'))?""")
_NOT_TEXT = re.compile(r"[0-9].*|null|true|false|yes|no|on|off|y|n", re.IGNORECASE)
_TIME = re.compile(r"\d{4}-[\d:.T+-]+")
_KEY = re.compile(r"""["']?([\w-]+)["']?[ \t]*:(?:\s|$)""")
_COMMENT = re.compile(r"""(?:[^"'#]|"(?:[^"\\]|\\.)*"|'[^']*')*+(?<=\s)(#.*)""")
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
# These hold a number and a truth value. All else is text.
_UNQUOTED = ("version", "pinned")


class TooDeep(InvalidInput):
    """Not even a lenient reader takes it."""


class Mistyped(InvalidInput):
    """Front matter was meant, and even a lenient reader cannot tell what it says."""


def split(text: str) -> tuple[str, dict[str, Any], str]:
    """The front matter as it is written, its fields with every value left as text, and what follows it."""
    if not (match := _FENCED.match(text)):
        if _OPENED.match(text):
            is_meant = _TELLING_LINE.search(text.lstrip().partition("\n\n")[0])
            raise (Mistyped if is_meant else InvalidInput)("its front matter has no closing `---` line")
        return _without_front(text)
    fields = _load(match[1])
    if isinstance(fields, dict) or not fields:
        return match[1], fields or {}, text[match.end() :]
    if _FIELD_LINE.search(match[1]):
        raise InvalidInput("its front matter is not a list of `name: value` lines")
    return _without_front(text)  # Prose between two rules.


def _without_front(text: str) -> tuple[str, dict[str, Any], str]:
    if (near := _NEARLY_FENCED.match(text, endpos=_OPENING_CHARACTERS)) and _TELLING_LINE.search(near["fields"]):
        raise Mistyped(
            "its front matter must come first, as `name: value` lines between two `---` lines;"
            " if it is only an example, put it in a code fence"
        )
    return "", {}, text


def split_leniently(text: str) -> tuple[dict[str, Any], str]:
    """For the notes of other programs. People and models write `description: a: b`, which is clear but not YAML."""
    try:
        _, fields, rest = split(text)
    except (TooDeep, Mistyped):
        raise
    except InvalidInput:
        if not (match := _FENCED.match(text)):
            return {}, text
        fields = {name: value.strip().strip("\"'") for name, value in _FIELD_LINE.findall(match[1])}
        rest = text[match.end() :]
    return (fields, rest) if fields else ({}, text)


def dump(fields: Fields) -> str:
    return "".join(_entry(name, value) for name, value in fields.items())


def update(front: str, wanted: Fields, names: Collection[str]) -> str:
    """Give `names` their wanted values, dropping those that have none. Every other line stays as it is."""
    had = _load(front) or {}
    expected = {name: value for name, value in had.items() if name not in names} | dict(wanted)
    changed = [name for name in (*wanted, *had) if name in names and (had.get(name) or "") != wanted.get(name, "")]
    if not changed:
        return front
    lines = []
    for name, block in _blocks(front):
        if name in changed:
            block = _commented(_entry(name, wanted[name]) if name in wanted else "", block)
        lines.append(block)
    revised = "".join(lines) + dump({name: value for name, value in wanted.items() if name not in had})
    try:
        # Compared by name, since anchors can make a small text into a vast value.
        found = _load(revised) or {}
        if expected.keys() <= found.keys() and all(found[name] == wanted[name] for name in changed if name in wanted):
            return revised
    except InvalidInput:
        pass
    return _round_trip(front, wanted, changed)


def without(front: str, names: Collection[str]) -> str:
    """The user's own keys and comments."""
    return "".join(_commented("", block) if name in names else block for name, block in _blocks(front))


def _load(front: str) -> Any:
    front = _CURLY_QUOTES.sub(r'\1"\2"', _HARD_SPACE.sub(r"\1 ", front))
    if (fields := _load_simple(front)) is not None:
        return fields
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    yaml = YAML(typ="base", pure=True)
    yaml.Constructor = _constructor()
    yaml.composer.warn_double_anchors = False  # The warning quotes the text.
    try:
        _check_nesting(front)
        return yaml.load(front)
    except TooDeep:
        raise
    except (YAMLError, RecursionError, TypeError, ValueError, OverflowError, AssertionError) as error:
        # The library's message quotes the text, which may hold a secret.
        where = f" at line {mark.line + 2}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise InvalidInput(f"its front matter is not valid YAML{where}") from None


@cache
def _constructor() -> Any:
    from ruamel.yaml.constructor import BaseConstructor

    class WholeCharacters(BaseConstructor):
        """A JSON writer spells an emoji as two halves, which YAML does not join."""

        def construct_scalar(self, node: Any) -> Any:
            return super().construct_scalar(node).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")

    return WholeCharacters


def _check_nesting(front: str) -> None:
    """Before it is loaded, which recurses."""
    from ruamel.yaml import YAML, events

    depth = 0
    for event in YAML(typ="base", pure=True).parse(front) if sum(map(front.count, "[{-?:")) > MAX_NESTING // 2 else ():
        depth += isinstance(event, events.CollectionStartEvent) - isinstance(event, events.CollectionEndEvent)
        if depth > MAX_NESTING:
            raise TooDeep(f"its front matter is nested more than {MAX_NESTING} deep")


def _load_simple(front: str) -> dict[str, Any] | None:
    fields: dict[str, Any] = {}
    listing = None
    for line in front.split("\n")[:-1]:
        if not line.isprintable() or not (match := _SIMPLE_LINE.fullmatch(line)) or match[1] in fields:
            return None
        value = next((each for each in match.groups()[1:] if each is not None), None)
        if match[1]:
            fields[match[1]], listing = value or "", match[1] if value is None else None
        elif listing and value is not None:
            fields[listing] = fields[listing] or []
            fields[listing].append(value)
        else:
            return None
    return fields


def _entry(name: str, value: str | list[str]) -> str:
    if isinstance(value, list):
        return f"{name}:\n" + "".join(f"  - {_scalar(each)}\n" for each in value)
    return f"{name}: {value if name in _UNQUOTED else _scalar(value)}\n"


def _scalar(text: str) -> str:
    if _TIME.fullmatch(text):
        return f"'{text}'"
    if re.fullmatch(_PLAIN, text) and not _NOT_TEXT.fullmatch(text):
        return text
    escaped = (_ESCAPES.get(each) or (each if each.isprintable() else f"\\U{ord(each):08x}") for each in text)
    return f'"{"".join(escaped)}"'


def _blocks(front: str) -> list[tuple[str, str]]:
    """Each top-level key, with its lines and the comments that follow them."""
    blocks: list[tuple[str, list[str]]] = [("", [])]
    for line in front.split("\n")[:-1]:
        if match := _KEY.match(line):
            blocks.append((match[1], []))
        elif line[:1] not in ("", " ", "\t", "#", "-", "]", "}"):
            blocks.append(("", []))
        blocks[-1][1].append(f"{line}\n")
    return [(name, "".join(lines)) for name, lines in blocks]


def _commented(entry: str, old: str) -> str:
    """A new entry, with the comments of the one that it replaces."""
    first, *others = (_COMMENT.match(f" {line}") for line in old.split("\n"))
    if first:
        entry = entry.replace("\n", f" {first[1]}\n", 1) if entry else f"{first[1]}\n"
    return entry + "".join(f"{match[1]}\n" for match in others if match)


def _round_trip(front: str, wanted: Fields, changed: Collection[str]) -> str:
    """For front matter that is not one key to a line, such as a mapping in braces."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    yaml, revised = YAML(), io.StringIO()
    yaml.width, yaml.preserve_quotes = 2**31, True
    try:
        fields = yaml.load(front)
        for name in changed:
            if name in wanted:
                fields[name] = wanted[name]
            else:
                fields.pop(name, None)
        yaml.dump(fields, revised)
    except (YAMLError, RecursionError, TypeError, ValueError):
        raise InvalidInput("its front matter cannot be updated; write it one key to a line") from None
    return revised.getvalue()
