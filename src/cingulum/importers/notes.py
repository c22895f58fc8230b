"""Cuts Markdown or plain text into notes that each state one thing."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from cingulum.files.markdown import one_line
from cingulum.importers.items import Note
from cingulum.importers.values import digest
from cingulum.intake.redaction import redact
from cingulum.records import MAX_BODY_BYTES, MAX_TITLE_CHARACTERS

# About a screenful. A note of this size is taken to be about one thing.
_SHORT_NOTE_CHARACTERS = 1500
_SECTION_CHARACTERS_HELD = 1_000_000
_TITLE_CHARACTERS = 200
_WORDS_IN_A_STATEMENT = 4
_WRAPPED_LINE_CHARACTERS = 50

_HEADING = re.compile(r"(#{1,6})[ \t]+(\S.*)|\*\*([^*]{1,80}[^*:.])\*\*$")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_RULE = re.compile(r"([-*_=] ?){3,}")
_BULLET = re.compile(r"[-*+•][ \t]+(?=\S)")
_HARD_SPACE_AFTER_MARK = re.compile(r"\A([ \t]*(?:#+|[-*+•]|\d+[.)]))\xa0")
_NOT_A_STATEMENT = re.compile(r"[\s|>]|\d+[.)]\s|```|~~~")
_SENTENCE_END = re.compile(r"(?<=\w{2}[.!?])\s+(?=[^a-z])|(?<=[。！？])|\n\s*\n|\n(?=\s*([-*+•|#]|\d+[.)]|```))")


@dataclass(slots=True)
class _Block:
    """A paragraph, a fenced passage or a bullet with what is nested under it."""

    line: int
    is_bullet: bool
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.lines).rstrip()


@dataclass(slots=True)
class _Section:
    headings: tuple[str, ...]
    line: int
    blocks: list[_Block] = field(default_factory=list)
    has_subsections: bool = False


def state(template: Note, text: str, *, heading: str = "", title: str = "") -> Iterator[Note]:
    """One note for `text`, or several when it is over the limit for a body. `template` gives all else."""
    # Redacted whole, since a secret that is cut in two or joined into one line is no longer recognised.
    text, heading, title = redact(text.strip()).text, one_line(redact(heading).text), one_line(redact(title).text)
    if len(title or heading) > MAX_TITLE_CHARACTERS:
        text, title, heading = f"{title or heading}\n\n{text}".strip(), "", ""
    if not title:
        sentence = one_line(_SENTENCE_END.split(text[: 2 * MAX_TITLE_CHARACTERS], maxsplit=1)[0]).lstrip("#-*•> ")
        is_brief = "\n" not in text and len(text) <= _TITLE_CHARACTERS
        title = ": ".join(filter(None, (heading.rstrip(":"), text if is_brief else sentence))) or one_line(text)
    if len(title) > MAX_TITLE_CHARACTERS:
        title = title[: max(_TITLE_CHARACTERS, len(heading))].rsplit(" ", 1)[0] + "…"
    if not title:
        return
    bodies = list(_bodies("" if title.endswith(text) else text))
    for number, body in enumerate(bodies, 1):
        part = f" (part {number})" if number > 1 else ""
        named = title[: MAX_TITLE_CHARACTERS - len(part)] + part
        yield replace(template, key=digest(named, one_line(body)), title=named, body=body)


def split_notes(template: Note, lines: Iterable[str], *, subject: str = "") -> Iterator[Note]:
    """The notes in a text. `subject` stands in for a missing heading, and `template.line` is the first line's."""
    lines = _redacted(_HARD_SPACE_AFTER_MARK.sub(r"\1 ", line.rstrip()) for line in lines)
    opening, size = [], 0
    for line in lines:
        opening.append(line)
        if (size := size + len(line) + 1) > _SHORT_NOTE_CHARACTERS:
            break
    is_short = size <= _SHORT_NOTE_CHARACTERS
    # Text copied from a terminal or a message is often set in as a whole.
    margin = " " * min((len(line) - len(line.lstrip(" ")) for line in opening if line), default=0)
    opening = [line.removeprefix(margin) for line in opening]
    rest = (line.removeprefix(margin) for line in lines)
    sections: Iterable[_Section] = _sections(chain(opening, rest), template.line or 1)
    if is_short:
        sections = list(sections)
        if not any(_is_list(section) or _statements(section) for section in sections):
            yield from _whole(template, "\n".join(opening).strip(), subject)
            return
    for section in sections:
        yield from _section_notes(template, section, subject)


def _redacted(lines: Iterable[str]) -> Iterator[str]:
    """Secrets span lines, so a long text is redacted in stretches that end at a blank line."""
    held: list[str] = []
    size = 0
    for line in chain(lines, [None]):
        if line is not None:
            held.append(line)
            size += len(line) + 1
        if line is None or size > _SECTION_CHARACTERS_HELD * (1 if not line else 4):
            yield from redact("\n".join(held)).text.split("\n") if held else ()
            held, size = [], 0


def _whole(template: Note, text: str, subject: str) -> Iterator[Note]:
    top, _, rest = text.partition("\n")
    under, _, below = rest.partition("\n")
    if heading := _HEADING.match(top):
        subject, text = _heading_text(heading), rest
    elif _UNDERLINE.fullmatch(under):
        subject, text = top, below
    yield from _under(template, subject, text)


def _under(template: Note, heading: str, text: str) -> Iterator[Note]:
    """A heading that already makes a statement is the title. A mere topic is completed from the text."""
    is_statement = len(heading.rpartition(" > ")[2].split()) >= _WORDS_IN_A_STATEMENT
    return state(template, text, heading=heading, title=heading if is_statement else "")


def _section_notes(template: Note, section: _Section, subject: str) -> Iterator[Note]:
    heading = " > ".join(section.headings) or subject
    if section.headings and not section.blocks and not section.has_subsections:
        yield from state(replace(template, line=section.line), "", heading=heading)
    items, prose = _statements(section), []
    introduced = False
    for block in [] if items else section.blocks:
        # Bullets after "Do this:" belong to it, and mean little alone.
        if block.is_bullet and not introduced:
            items.append((block.line, _BULLET.sub("", block.text, count=1)))
        else:
            introduced = introduced if block.is_bullet else block.text.rstrip("*").endswith(":")
            prose.append(block)
    for passage in [prose] if section.headings else _paragraphs(prose):
        if passage:
            text = "\n".join(line for block in passage for line in block.lines)
            yield from _under(
                replace(template, line=section.line if section.headings else passage[0].line), heading, text
            )
    for line, text in items:
        yield from state(replace(template, line=line), text, heading=heading)


def _paragraphs(blocks: list[_Block]) -> list[list[_Block]]:
    """Prose that has no headings is cut at its paragraphs, each with the lists and code that follow it."""
    passages: list[list[_Block]] = []
    for block in blocks:
        if passages and (block.is_bullet or _NOT_A_STATEMENT.match(block.lines[0])):
            passages[-1].append(block)
        else:
            passages.append([block])
    return passages


def _is_list(section: _Section) -> bool:
    return bool(section.blocks) and all(block.is_bullet for block in section.blocks)


def _statements(section: _Section) -> list[tuple[int, str]]:
    """The lines of a text that is one statement to a line, and not wrapped prose. Otherwise none."""
    lines = [(block.line + n, line) for block in section.blocks for n, line in enumerate(block.lines) if line]
    if section.headings or len(lines) == len(section.blocks):
        return []
    for (_, line), (_, following) in zip(lines, [*lines[1:], (0, "")], strict=True):
        is_wrapped = len(line) >= _WRAPPED_LINE_CHARACTERS and line[-1] not in ".!?" and following[:1].islower()
        if is_wrapped or line[-1] in ",;:" or _NOT_A_STATEMENT.match(line) or _BULLET.match(line):
            return []
    return lines


def _sections(lines: Iterable[str], first_line: int) -> Iterator[_Section]:
    trail: dict[int, str] = {}
    section, size, fence = _Section((), first_line), 0, ""
    for number, line in enumerate(lines, first_line):
        last = section.blocks[-1] if section.blocks else None
        level, heading = (0, "") if fence else _heading(line, last)
        if heading and _UNDERLINE.fullmatch(line):
            section.blocks.pop()
        if heading or size > _SECTION_CHARACTERS_HELD:
            section.has_subsections = level > max(trail, default=0)
            yield section
            if heading:
                trail = {depth: text for depth, text in trail.items() if depth < level} | {level: heading}
            section, size, last = _Section(tuple(trail.values()), number), 0, None
        if heading:
            continue
        size += len(line) + 1
        if not fence and _RULE.fullmatch(line):
            line = ""
        is_bullet = not fence and bool(_BULLET.match(line))
        if last and not is_bullet and (fence or not line[:1].strip() or last.lines[-1]):
            last.lines.append(line)
        elif line:
            section.blocks.append(_Block(number, is_bullet, [line]))
        if line.lstrip().startswith(fence or ("```", "~~~")) and line.count("```") < 2:
            fence = "" if fence else line.lstrip()[:3]
    yield section


def _heading(line: str, last: _Block | None) -> tuple[int, str]:
    """The level and text of the heading that this line is, or that it underlines."""
    if match := _HEADING.match(line):
        return len(match[1] or "#######"), _heading_text(match)
    if last and len(last.lines) == 1 and not last.is_bullet and _UNDERLINE.fullmatch(line):
        return 1 if line[0] == "=" else 2, last.text
    return 0, ""


def _heading_text(match: re.Match[str]) -> str:
    return re.sub(r" #+$", "", match[2] or match[3])


def _bodies(text: str) -> Iterator[str]:
    data, start = text.encode(), 0
    while len(data) - start > MAX_BODY_BYTES:
        piece = data[start : start + MAX_BODY_BYTES].decode(errors="ignore")
        breaks = (piece.rfind(gap, len(piece) // 2) for gap in ("\n\n", "\n", " "))
        piece = piece[: next((at for at in breaks if at > 0), len(piece))]
        yield piece.strip()
        start += len(piece.encode())
    yield data[start:].decode().strip()
