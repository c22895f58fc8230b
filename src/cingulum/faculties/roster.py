"""Every part that can be switched off, and how each has been doing."""

from collections.abc import Collection, Sequence
from importlib import import_module
from typing import Literal

from cingulum.attention.protocol import Attending
from cingulum.cognition.faculty import Faculty
from cingulum.errors import InvalidInput
from cingulum.faculties.affect import Affect
from cingulum.faculties.bias_audit import BiasAudit
from cingulum.faculties.control import Control
from cingulum.faculties.effort import Effort
from cingulum.faculties.metacognition import Metacognition
from cingulum.faculties.narrative import Narrative
from cingulum.faculties.paging import Paging
from cingulum.faculties.workspace import Workspace
from cingulum.faculties.write_guard import WriteGuard
from cingulum.recall.ranker import SIGNALS
from cingulum.recall.weights import Weights
from cingulum.reports import Part
from cingulum.store.churn import Churn

NAMES = (
    *("metacognition", "drives", "goals", "affect", "workspace", "user_model", "intentions", "effort", "curiosity"),
    *("world_model", "replay", "skills", "narrative", "paging", "bias_audit", "analogy", "perception", "insight"),
    *("creativity", "control", "write_guard"),
)
# The modules in `mind` of those that keep records of their own. `mood` is that part of `affect`.
ATTENDING = (
    *("intentions", "goals", "skills", "user_model", "world_model", "mood", "curiosity", "insight", "analogy"),
    *("creativity", "perception", "replay", "drives"),
)
STEPS = ("episodes", "keep", "audit", "usefulness", "outcome")
# With fewer runs than this, never and always can be chance.
ENOUGH_RUNS = 50
_SORTS: dict[str, Literal["faculty", "signal", "step"]] = {
    **dict.fromkeys(NAMES, "faculty"),
    **dict.fromkeys(STEPS, "step"),
    **dict.fromkeys(SIGNALS, "signal"),
}


def require_parts(names: Collection[str]) -> None:
    if unknown := set(names) - _SORTS.keys():
        raise InvalidInput(f"{min(unknown)!r} cannot be switched off; choose from {', '.join(_SORTS)}")


class Roster:
    def __init__(self, fitted: Weights, off: Collection[str]) -> None:
        every = [
            BiasAudit(),
            Metacognition(fitted.confidence),
            WriteGuard(),
            Affect(),
            Effort(),
            Workspace(),
            Narrative(),
            Paging(),
            Control(),
        ]
        require_parts(off)
        self._off = off
        self.faculties: Sequence[Faculty] = [each for each in every if each.name not in off]

    def attending(self, *, off_too: bool = False) -> list[type[Attending]]:
        every = [import_module(f"cingulum.mind.{name}").FACULTY for name in ATTENDING]
        return [each for each in every if off_too or each.name not in self._off]

    def parts(self, churn: Churn) -> list[Part]:
        churn.refresh()
        parts = []
        for name, sort in _SORTS.items():
            tally, on = churn.tally(name), name not in self._off
            # A signal scores every candidate. It is out of the ordinary only if it always decides the first place.
            always = (tally.mattered if sort == "signal" else tally.fired) == tally.ran
            flag: Literal["", "never fires", "always fires"] = (
                "always fires" if always else "" if tally.fired else "never fires"
            )
            cost = tally.microseconds / 1000 / max(1, tally.ran)
            parts.append(
                Part(
                    name=name,
                    sort=sort,
                    on=on,
                    tally=tally,
                    milliseconds=cost,
                    flag=flag if on and tally.ran >= ENOUGH_RUNS else "",
                )
            )
        return parts
