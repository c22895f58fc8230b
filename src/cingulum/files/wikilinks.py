"""Links as Obsidian follows them: a list property for each type, of `[[file-stem|id weight maker]]`."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, get_args

from cingulum.errors import InvalidInput
from cingulum.records import Link, LinkMaker, LinkType

TYPES: tuple[LinkType, ...] = get_args(LinkType)

_WIKI = re.compile(r"\[\[([^|#]*)(?:#[^|]*)?(?:\|(.*))?\]\]")
_DETAILS = re.compile(r"(\S+)(?: +(-?[0-9]*\.?[0-9]+(?:e-?[0-9]+)?))?(?: +(caller|gate))?")
_UNLINKABLE = re.compile(r"[|#^\[\]]")


class Entry(NamedTuple):
    """One item of a link property. It may name a memory by `id` or by `stem`, or be something of the user's own."""

    type: LinkType
    text: str
    stem: str = ""
    id: str = ""
    weight: float = 1.0
    made_by: LinkMaker = "caller"

    def to(self, target: str) -> Link:
        return Link(self.type, target, self.weight, made_by=self.made_by)


def entry(type: LinkType, text: str) -> Entry:
    wiki = _WIKI.fullmatch(text.strip())
    stem, label = (wiki[1].strip().removesuffix(".md"), wiki[2] or "") if wiki else ("", text)
    details = _DETAILS.fullmatch(label.strip())
    if not details or not 0 < (weight := float(details[2] or 1)) <= 1:
        return Entry(type, text, stem)
    return Entry(type, text, stem, details[1], weight, "gate" if details[3] == "gate" else "caller")


def read(fields: Mapping[str, Any]) -> list[Entry]:
    entries = []
    for type in TYPES:
        value = fields.get(type) or []
        for item in value if isinstance(value, list) else [value]:
            if not isinstance(text := _unnested(item), str):
                raise InvalidInput(f'`{type}` must be a list of links, such as "[[file-name]]"')
            entries += [entry(type, text)] if text else []
    return entries


def _unnested(item: Any) -> Any:
    """Without its quotes, YAML reads `[[name]]` as a list in a list."""
    inner = item
    for _ in range(2):
        inner = inner[0] if isinstance(inner, list) and len(inner) == 1 else inner
    return f"[[{inner}]]" if isinstance(item, list) and isinstance(inner, str) else item


def written(links: Iterable[Link], stems: Mapping[str, str]) -> list[tuple[str, str]]:
    """The type and text of each link, given the stem of each target's file."""
    return [(link.type, _text(link, stems.get(link.target, link.target))) for link in links]


def _text(link: Link, stem: str) -> str:
    weight = "" if link.weight == 1 else f" {link.weight!r}"
    maker = "" if link.made_by == "caller" else f" {link.made_by}"
    return f"[[{_UNLINKABLE.sub('-', stem)}|{link.target}{weight}{maker}]]"


def properties(entries: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """From (type, text). Sorted, so that every copy of a brain writes the same file."""
    ordered = sorted(set(entries))
    return {type: texts for type in TYPES if (texts := [text for its_type, text in ordered if its_type == type])}
