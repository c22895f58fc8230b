"""How regions are worded as memories, and how a look is reported."""

from collections.abc import Collection, Sequence
from textwrap import shorten
from typing import TYPE_CHECKING

from cingulum.display.text import plural, short
from cingulum.mind.perception.layout import Block, Side, rows
from cingulum.records import MAX_BODY_BYTES

if TYPE_CHECKING:
    from cingulum.mind.perception.seeing import Seen

TITLE_CHARACTERS, QUOTE_CHARACTERS = 240, 60
# In a region with more blocks, such as a table, the rows show the layout.
MOST_PLACED = 8
# Four bytes a character at worst, and room for the neighbours.
BODY_CHARACTERS = MAX_BODY_BYTES // 5
_SIDES: dict[Side, str] = {"left": "Left of", "right": "Right of", "above": "Above", "below": "Below"}


def image_title(name: str) -> str:
    return f"Saw the image {name}"


def region(blocks: Sequence[Block], name: str, unquoted: Collection[Block]) -> tuple[str, str]:
    """A title and a body. The body names each block's neighbours, so that one hit answers for every side."""
    whole = "\n".join(" | ".join(each.text for each in row) for row in rows(blocks))
    quote = _cut(whole, TITLE_CHARACTERS)
    # Plain text gets no noun, which would match every prompt that speaks of text.
    noun = ("The button " if len(blocks) == 1 else "The button group ") * all(each.is_button for each in blocks)
    lines = [] if quote == " ".join(whole.split()) else [whole[:BODY_CHARACTERS]]
    for block in blocks if len(blocks) <= MOST_PLACED else ():
        own = _named(block)
        lines += [
            f"{_SIDES[side]} {own} is {_named(other)}." for side, other in block.beside.items() if other not in unquoted
        ]
        if block.panel and block.panel not in unquoted:
            lines.append(f"{own} is inside the panel {_named(block.panel)}.")
    return f'{noun}"{quote}" is in the image {name}', "\n".join(lines)


def _named(block: Block) -> str:
    return f'"{_cut(block.text, QUOTE_CHARACTERS)}"'


def _cut(text: str, most: int) -> str:
    cut = shorten(text[: 2 * most], most, placeholder="…")
    return cut if len(cut) > 1 or len(text) == 1 else f"{text[:most]}…"


def seen(result: "Seen") -> str:
    """What waits in quarantine is counted, and not quoted."""
    shown = [each for each in (result.image, *result.regions) if each.standing != "quarantined"]
    held = len(result.regions) + 1 - len(shown)
    lines = [
        f"Kept {result.name} as {plural(len(result.regions) + 1, 'memory')}, unreviewed."
        if result.operation
        else "This image has been seen already, so nothing was added.",
        *(f"{short(each.id)} {each.title}" for each in shown if each.state == "current"),
    ]
    lines += [f"In quarantine, for `cingulum review`: {plural(held, 'memory')}."] if held else []
    lines += [f"Redacted: {', '.join(result.redacted)}."] if result.redacted else []
    return "\n".join([*lines, *result.notes])
