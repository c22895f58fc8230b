"""The [n] marks of an answer, and the check that each points at something."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cingulum.records import Hit

# No list is a thousand long, so [2024] is a year.
_SPAN = r"\d{1,3}(?: ?[-–] ?\d{1,3})?"
_MARK = rf"\[\^?{_SPAN}(?: ?[,;] ?{_SPAN})*\]"
_CODE = r"^[ \t]*(?P<fence>```|~~~).*?(?:^[ \t]*(?P=fence)|\Z)|(?P<ticks>(?<!`)`{1,3})(?!`)[^\n]+?(?P=ticks)"
_LINK = r"\[[^\[\]\n]{0,300}\]\([^\s()]{1,2000}(?: \"[^\"\n]*\")?\)|^ {0,3}\[\d+\]: +(?:\w+://|[/#<])\S*|\w{1,20}://[^\s\[]+"
_FOUND = re.compile(
    rf"{_CODE}|{_LINK}|(?P<gap>[ \t]?)(?P<marks>(?:{_MARK}(?!\([^\s()]+\)))+)", re.DOTALL | re.MULTILINE
)
# What stands before a subscript and not before a mark: a[0], row_ids[1], argv[1].x, f(x)[2] = y, and [text][1].
_NAME = re.compile(r"(?:(?<![\w'’])[a-z]|\w[_.][A-Za-z]\w*|\b[a-z]+[A-Z]\w*|\(\)|[^\d\W]\])\Z")
_GOES_ON_AS_CODE = re.compile(r"\.[a-z_]| ?[-+*/]?=")
_SENTENCE_END = re.compile(rf"(?<=[.!?])((?: ?{_MARK})*+)\s+(?![a-z])|\n")
_DECORATION = re.compile(r"^\s*(?:[-*+•>]|#+|\d{1,3}[.)])\s+|\*\*")
# Initials and short titles, such as "Dr.", end no sentence.
_ABBREVIATION = re.compile(r"\b(?:[A-Z]|Mrs?|Ms|Dr|St|Prof|vs|e\.g|i\.e)\.\Z")


class Cited(NamedTuple):
    """`sources` maps each mark left in `text` to what it cites. Those in `removed` pointed at nothing."""

    text: str
    sources: dict[int, Hit]
    removed: list[int]


def checked(text: str, evidence: Sequence[Hit]) -> Cited:
    """Take out the marks that are not numbers in the list of `evidence`. Code and Markdown links are left alone."""
    sources: dict[int, Hit] = {}
    removed: dict[int, None] = {}

    def corrected(match: re.Match[str]) -> str:
        numbers = _numbers(match)
        good = [number for number in numbers if 1 <= number <= len(evidence)]
        sources.update((number, evidence[number - 1]) for number in good)
        removed.update(dict.fromkeys(number for number in numbers if number not in good))
        if good == numbers:
            return match[0]
        return match["gap"] + "".join(f"[{number}]" for number in good) if good else ""

    return Cited(_FOUND.sub(corrected, text), dict(sorted(sources.items())), list(removed))


def claims(cited: Cited) -> Iterator[tuple[str, list[Hit]]]:
    """Each sentence without its marks, and what it cites."""
    for sentence in _sentences(cited.text):
        numbers = dict.fromkeys(number for match in _FOUND.finditer(sentence) for number in _numbers(match))
        bare = _FOUND.sub(lambda match: "" if _numbers(match) else match[0], sentence)
        if bare := " ".join(_DECORATION.sub("", bare).split()):
            yield bare, [cited.sources[number] for number in numbers if number in cited.sources]


def _sentences(text: str) -> Iterator[str]:
    text, start = _FOUND.sub(lambda match: "" if match["fence"] else match[0], text), 0
    for end in _SENTENCE_END.finditer(text):
        if "\n" in end[0] or end[1] or not _ABBREVIATION.search(text, max(start, end.start() - 6), end.start()):
            yield text[start : end.end()]
            start = end.end()
    yield text[start:]


def _numbers(match: re.Match[str]) -> list[int]:
    if not match["marks"] or _is_subscript(match):
        return []
    numbers: list[int] = []
    for span in re.findall(_SPAN, match["marks"]):
        ends = sorted(map(int, re.findall(r"\d+", span)))
        numbers += range(ends[0], ends[-1] + 1)
    return list(dict.fromkeys(numbers))


def _is_subscript(match: re.Match[str]) -> bool:
    """Some models write "in Porto[1]", so touching a word is not enough."""
    before = match.string[max(0, match.start() - 80) : match.start()]
    if match["gap"] or not re.search(r"[\w)\]]\Z", before):
        return False
    from_zero = match["marks"].startswith("[0]")
    return bool(from_zero or _NAME.search(before) or _GOES_ON_AS_CODE.match(match.string, match.end()))
