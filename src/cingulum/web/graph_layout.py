"""Where each box of a graph goes. What points at the centre is on its left, and what it points at on its right.

Every label has a box of its own, in a column of its own, so none can overlap another.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cingulum.inside.graph import Group

WIDTH, MARGIN = 1120, 6
NODE_WIDTH, LABEL_WIDTH, CENTRE_WIDTH = 256, 106, 196
HEIGHTS = {"memory": 66, "entity": 40, "more": 28, "label": 26, "centre": 132}
NODE_GAP, GROUP_GAP, LABEL_GAP = 8, 26, 46
# The last stretch of a line is straight, for its arrowhead.
TIP = 9


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def middle(self) -> int:
        return self.y + self.height // 2


@dataclass(frozen=True, slots=True)
class Branch:
    """The `trunk` joins the centre to the label, and `twigs` the label to each node. All run from left to right."""

    group: Group
    label: Box
    boxes: Sequence[Box]
    more: Box | None
    trunk: str
    twigs: Sequence[str]


@dataclass(frozen=True, slots=True)
class Drawing:
    """The view starts at `x`, so that a drawing with one side is in the middle too."""

    x: int
    width: int
    height: int
    centre: Box
    branches: Sequence[Branch]


def lay_out(groups: Sequence[Group]) -> Drawing:
    left, right = ([each for each in groups if each.direction == way] for way in ("in", "out"))
    for group in (each for each in groups if each.direction == "both"):
        (left if _tall(left) < _tall(right) else right).append(group)
    height = max(_tall(left), _tall(right), HEIGHTS["centre"]) + 2 * MARGIN
    centre = Box((WIDTH - CENTRE_WIDTH) // 2, (height - HEIGHTS["centre"]) // 2, CENTRE_WIDTH, HEIGHTS["centre"])
    branches = []
    for side in (left, right):
        top = (height - _tall(side)) // 2
        for number, group in enumerate(side, 1):
            port = centre.y + centre.height * number // (len(side) + 1)
            branches.append(_branch(group, top, centre, port, on_left=side is left))
            top += _tall([group]) + GROUP_GAP
    return Drawing((bool(right) - bool(left)) * centre.x // 2, WIDTH, height, centre, branches)


def _rows(group: Group) -> list[int]:
    return [HEIGHTS[node.sort] for node in group.nodes] + [HEIGHTS["more"]] * (group.more is not None)


def _tall(groups: Sequence[Group]) -> int:
    return max(0, sum(sum(row + NODE_GAP for row in _rows(each)) - NODE_GAP + GROUP_GAP for each in groups) - GROUP_GAP)


def _branch(group: Group, top: int, centre: Box, port: int, *, on_left: bool) -> Branch:
    def placed(x: int, y: int, width: int, height: int) -> Box:
        return Box(x if on_left else WIDTH - x - width, y, width, height)

    boxes = []
    for row in _rows(group):
        boxes.append(placed(MARGIN, top, NODE_WIDTH, row))
        top += row + NODE_GAP
    more = None if group.more is None else boxes.pop()
    middle = (boxes[0].middle + boxes[-1].middle) // 2
    label = placed(MARGIN + NODE_WIDTH + LABEL_GAP, middle - HEIGHTS["label"] // 2, LABEL_WIDTH, HEIGHTS["label"])
    if on_left:
        trunk = _line(label.x + label.width, middle, centre.x, port)
        twigs = [_line(box.x + box.width, box.middle, label.x, middle) for box in boxes]
    else:
        trunk = _line(centre.x + centre.width, port, label.x, middle)
        twigs = [_line(label.x + label.width, middle, box.x, box.middle) for box in boxes]
    return Branch(group, label, boxes, more, trunk, twigs)


def _line(x: int, y: int, to_x: int, to_y: int) -> str:
    bend = (x + to_x - TIP) // 2
    return f"M{x} {y}C{bend} {y} {bend} {to_y} {to_x - TIP} {to_y}H{to_x}"
