"""The `think` tool: one way in to the faculties that work on a problem."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import Field

from cingulum.brain import Brain

How = Literal["predict", "user", "needs", "analogy", "insight", "ideas"]
_HOW = (
    "predict: how a command will go. user: their tastes that bear on it. needs: gaps and chores of the memory. "
    "analogy: a past problem of the same shape. insight: when recall stalls. ideas: from distant memories"
)

# Each takes the brain, the calling session and the subject, and gives text for a model.
_WAYS: dict[How, Callable[[Brain, str, str], str]] = {}


def tool(brain: Brain, session: Callable[[], str]) -> Callable[..., str]:
    def think(how: Annotated[How, Field(description=_HOW)], about: str = "") -> str:
        """Work on a problem with what memory has learned."""
        return _WAYS[how](brain, session(), about)

    return think
