"""Fit bids into a budget of tokens, inside the fence."""

from collections.abc import Sequence

from cingulum.cognition.faculty import Bid
from cingulum.cognition.fence import fenced
from cingulum.display.text import harmless
from cingulum.recall.pack import tokens


def rendered(lines: Sequence[str], bids: Sequence[Bid]) -> str:
    """Plain notices first, then each heading with its lines."""
    parts = list(lines)
    for heading in dict.fromkeys(["", *(bid.heading for bid in bids)]):
        parts += [heading, *(bid.text for bid in bids if bid.heading == heading)]
    return fenced(harmless("\n".join(filter(None, parts)))) if any(parts) else ""


def fitted(lines: Sequence[str], salient: Sequence[Bid], offered: Sequence[Bid], budget: int) -> list[Bid]:
    """Every short form that fits, most salient first, and then the fuller ones. They keep the order of the offer."""
    place = {bid.key: number for number, bid in enumerate(offered)}
    chosen: dict[str, Bid] = {}
    for bid in (*salient, *(bid._replace(text=bid.fuller) for bid in salient if bid.fuller)):
        if tokens(rendered(lines, list((chosen | {bid.key: bid}).values()))) <= budget:
            chosen[bid.key] = bid
    return sorted(chosen.values(), key=lambda bid: place[bid.key])
