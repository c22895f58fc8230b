"""The `think` tool: one way in to the faculties that work on a problem."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import Field

from cingulum.brain import Brain
from cingulum.cognition.fence import fenced

How = Literal["predict", "user", "needs", "analogy", "insight", "ideas"]
_HOW = (
    "predict: how a command will go. user: their tastes that bear on it. needs: gaps and chores of the memory. "
    "analogy: a past problem of the same shape. insight: when recall stalls. ideas: from distant memories"
)


def _user(brain: Brain, session: str, about: str) -> str:
    from cingulum.mind.user_model import user

    traits = brain.user.bearing_on(about) if about.strip() else brain.user.traits()[: user.MOST_FOR_A_MODEL]
    return fenced(f"{user.HEADING}\n{user.listed(traits)}")


def _needs(brain: Brain, session: str, about: str) -> str:
    from cingulum.mind.drives import wording

    mood = [] if "affect" in brain.settings.off else [wording.mood(brain.mood())]
    return "\n".join([wording.needs(brain.drives.needs()), *mood])


def _predict(brain: Brain, session: str, about: str) -> str:
    from cingulum.mind.world_model.wording import answer

    return answer(brain.world, session, about)


def _ideas(brain: Brain, session: str, about: str) -> str:
    from cingulum.mind.creativity import wording

    # The caller is a model, and words them itself.
    return fenced(f"{wording.HEADING}\n{wording.listed(brain.ideas(about, use_model=False))}")


def _analogy(brain: Brain, session: str, about: str) -> str:
    from cingulum.mind.analogy import wording

    found = brain.analogies(about)
    return fenced(f"{wording.HEADING}\n{wording.listed(found)}") if found else wording.listed(found)


def _insight(brain: Brain, session: str, about: str) -> str:
    from cingulum.mind.insight import wording

    return fenced(f"{wording.ASKED}\n{wording.listed(brain.insight(about))}")


# Each takes the brain, the calling session and the subject, and gives text for a model.
_WAYS: dict[How, Callable[[Brain, str, str], str]] = {
    "predict": _predict,
    "analogy": _analogy,
    "insight": _insight,
    "needs": _needs,
    "user": _user,
    "ideas": _ideas,
}


def tool(brain: Brain, session: Callable[[], str]) -> Callable[..., str]:
    def think(how: Annotated[How, Field(description=_HOW)], about: str = "") -> str:
        """Work on a problem with what memory has learned."""
        return _WAYS[how](brain, session(), about)

    return think
