"""What each mode sets: how hard the model thinks, and the harness round it."""

from typing import Literal, NamedTuple

from cingulum.models.language.messages import Depth
from cingulum.records import Mode


class Harness(NamedTuple):
    """`rounds` of tool calls are allowed; None is the `chat.steps` setting. `manner` is told to the model."""

    summary: str
    depth: Depth
    max_tokens: int
    rounds: int | None
    manner: str = ""
    research: Literal["research", "deep", "max"] | None = None


_CITE = "Answer from the numbered evidence, and put its mark, such as [1], after each claim that it supports."
CITE = f"{_CITE} Say what it leaves open."

HARNESSES: dict[Mode, Harness] = {
    # Its one round is for keeping what the user has just said.
    "chat": Harness("one recall and a short answer", "none", 1000, 1),
    "think": Harness("reasoning in one pass", "much", 6000, 0, "Think this through. The answer may be long."),
    "agent": Harness("a loop of tool calls", "some", 4000, None, "Use the tools until this is done."),
    "research": Harness("rounds of searching memory, and an answer with sources", "some", 3000, 0, CITE, "research"),
    "deep": Harness(
        "research with the deepest synthesis",
        "most",
        8000,
        0,
        f"{CITE} Be thorough: join the pieces, and weigh their dates, labels and contradictions.",
        "deep",
    ),
    "max": Harness(
        "a wide search, with each item verified against its source",
        "most",
        8000,
        0,
        f"{_CITE} Leave out no item that answers the question, and rank them, the most important first.",
        "max",
    ),
}
