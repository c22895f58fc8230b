"""Geometry: lines make blocks, blocks have neighbours, and a bounded few regions hold them all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal, NamedTuple

Side = Literal["left", "right", "above", "below"]
SIDES: tuple[Side, ...] = ("left", "right", "above", "below")

MOST_REGIONS = 12
# In heights of a line. A paragraph's lines are this close, begin this near each other, and differ this little in size.
LEADING, INDENT, SAME_SIZE = 0.5, 2.5, 1.5
# A button's frame is at most this many lines high, and its label is this near its centre.
BUTTON_HEIGHT, CENTRED = 3.5, 0.75


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def holds(self, other: "Box") -> bool:
        """OCR draws its boxes loosely, so they may stick out a little."""
        slack = min(other.height, self.height) / 3
        return all(
            mine - slack <= theirs if at < 2 else theirs <= mine + slack
            for at, (mine, theirs) in enumerate(zip(self, other, strict=True))
        )

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


class Line(NamedTuple):
    text: str
    box: Box
    score: float = 1.0


@dataclass(eq=False)
class Block:
    """A paragraph or a label. `panel` is the block that heads the frame round it."""

    text: str
    box: Box
    frame: Box | None = None
    is_button: bool = False
    panel: "Block | None" = None
    beside: dict[Side, "Block"] = field(default_factory=dict)


def blocks(lines: Sequence[Line], frames: Sequence[Box]) -> list[Block]:
    """In reading order."""
    frames = sorted(frames, key=lambda each: each.width * each.height)
    made: list[Block] = []
    last: dict[Block, Box] = {}
    for line in in_rows([Block(each.text, each.box) for each in lines]):
        # Bold letters can run together into a frame of their own.
        line.frame = next((each for each in frames if each.holds(line.box) and not line.box.holds(each)), None)
        block = next((each for each in made[::-1] if each.frame == line.frame and _follows(last[each], line.box)), None)
        if block:
            block.text, block.box = f"{block.text}\n{line.text}", block.box.joined(line.box)
        else:
            made.append(line)
        last[block or line] = line.box
    held = {frame: [each for each in made if frame.holds(each.box)] for frame in frames}
    for block in made:
        if (frame := block.frame) and held[frame] == [block] and frame.height <= BUTTON_HEIGHT * last[block].height:
            block.is_button = abs(frame.centre - block.box.centre) <= CENTRED * last[block].height
            block.box = frame
    for block in made:
        heads = (some[0] for some in held.values() if len(some) > 1 and block in some[1:])
        block.panel = next(heads, None)
        block.beside = {side: other for side in SIDES if (other := _nearest(block, made, side))}
    return made


def in_rows(some: Sequence[Block]) -> list[Block]:
    return [block for row in rows(some) for block in row]


def rows(some: Sequence[Block]) -> Iterator[list[Block]]:
    left = sorted(some, key=lambda each: each.box.top)
    while left:
        first = left[0].box
        row = [each for each in left if each.box.top <= first.top + min(first.height, each.box.height) / 2]
        yield sorted(row, key=lambda each: each.box.left)
        left = [each for each in left if each not in row]


def _follows(above: Box, line: Box) -> bool:
    small, large = sorted((above.height, line.height))
    aligned = min(abs(above.left - line.left), abs(above.centre - line.centre)) <= INDENT * small
    overlaps = min(above.right, line.right) > max(above.left, line.left)
    is_next = above.middle + small / 2 < line.middle and line.top - above.bottom <= LEADING * small
    return aligned and overlaps and is_next and large <= SAME_SIZE * small


def _nearest(block: Block, among: Sequence[Block], side: Side) -> Block | None:
    """To the side, only what shares its row. Above or below, what is in line with it comes before what is not."""
    own, best = block.box, list[tuple[tuple[float, ...], int]]()
    for at, other in enumerate(each.box for each in among):
        across = min(own.right, other.right) - max(own.left, other.left)
        down = min(own.bottom, other.bottom) - max(own.top, other.top)
        same_row = down > min(own.height, other.height) / 2
        if side in ("left", "right"):
            if same_row and other.centre != own.centre and (other.centre < own.centre) == (side == "left"):
                best.append(((-across,), at))
        elif not same_row and (other.middle < own.middle) == (side == "above"):
            aside = abs(other.centre - own.centre)
            best.append(((across <= 0, -down + aside / 10), at))
    return among[min(best)[1]] if best else None


def regions(all_blocks: Sequence[Block]) -> list[list[Block]]:
    """Cut along the widest white space, again and again, until each block is alone or there are enough."""
    groups = [list(all_blocks)] if all_blocks else []
    while len(groups) < min(MOST_REGIONS, len(all_blocks)):
        cuts = [(cut, at) for at, group in enumerate(groups) for cut in _cuts(group)]
        (_, ordered, place), at = max(cuts, key=lambda each: each[0][0])
        groups[at : at + 1] = ordered[:place], ordered[place:]
    return [in_rows(group) for group in groups]


def _cuts(group: Sequence[Block]) -> Iterator[tuple[float, list[Block], int]]:
    """Each with its worth. One that halves a crowd is worth more, and rows are parted before columns."""
    for start, end, weight in ((1, 3, 1.0), (0, 2, 0.1)):
        ordered = sorted(group, key=lambda each: each.box[start])
        reached = list(accumulate((each.box[end] for each in ordered), max))
        for place in range(1, len(ordered)):
            gap = max(ordered[place].box[start] - reached[place - 1], 0.01)
            yield weight * gap * min(place, len(ordered) - place), ordered, place
