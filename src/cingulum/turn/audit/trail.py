"""The evidence as a sequence of deeds: what each one did, and whether it went well."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from cingulum.records import Evidence
from cingulum.turn.audit import outputs
from cingulum.turn.audit.actions import Step, steps_of
from cingulum.turn.audit.commands import Kind
from cingulum.turn.audit.lazy import Lazy

Effect = Literal["change", "check", "ship", "look", "other"]

CHECKS: tuple[Kind, ...] = ("test", "build", "lint", "types", "ci", "probe", "run")
_EFFECTS: tuple[tuple[Effect, tuple[Kind, ...]], ...] = (
    ("ship", ("commit", "push", "merge", "request", "deploy", "publish")),
    ("change", ("edit", "tidy", "install", "migrate")),
    ("check", CHECKS),
    ("look", ("look", "status", "recall")),
)
_SET_ASIDE = Lazy(r"^git stash(?: push| save| -|$)")
_BROUGHT_BACK = Lazy(r"^git stash (?:pop|apply)")


def effect(evidence: Evidence) -> Effect:
    """What an action was for. Of a chain of commands, shipping counts first, then the last change or check."""
    kinds = [step.kind for step in _steps(evidence)]
    effects = [name for kind in kinds for name, members in _EFFECTS if kind in members]
    if "ship" in effects:
        return "ship"
    return next((name for name in reversed(effects) if name != "look"), "look" if effects else "other")


def succeeded(evidence: Evidence) -> bool:
    """It was reported ok, and its output shows no failure. Errors in a file that was only read do not count."""
    return evidence.ok and not any(Deed(step, evidence).failed for step in _steps(evidence))


def _steps(evidence: Evidence) -> list[Step]:
    steps = steps_of(evidence.action) or [Step("other", "")]
    # A project's own script is known by what it prints.
    vague = [place for place, step in enumerate(steps) if step.kind in ("run", "build", "other")]
    is_known = any(step.kind == "test" for step in steps) or (vague and steps[vague[-1]].command.startswith("cd "))
    if vague and not is_known and outputs.shows_passing_tests(outputs.gist(evidence.output)):
        steps.insert(vague[-1] + 1, Step("test", steps[vague[-1]].command))
    return steps


@dataclass
class Deed:
    """One step, with the outcome of the action that it was part of."""

    step: Step
    evidence: Evidence

    @property
    def kind(self) -> Kind:
        return self.step.kind

    @cached_property
    def output(self) -> str:
        return outputs.gist(self.evidence.output)

    @cached_property
    def failed(self) -> bool:
        if not self.evidence.ok:
            return True
        return self.kind not in ("look", "recall", "edit", "tidy") and outputs.shows_failure(self.output)


class Trail:
    def __init__(self, evidence: Sequence[Evidence]) -> None:
        self.evidence = evidence

    @cached_property
    def deeds(self) -> list[Deed]:
        deeds: list[Deed] = []
        stashed = None
        for evidence in self.evidence:
            for step in _steps(evidence):
                if stashed is not None and _BROUGHT_BACK(step.command) and evidence.ok:
                    # What ran in between ran on other code, and the code is now as it was.
                    deeds[stashed:] = [deed for deed in deeds[stashed + 1 :] if deed.kind not in CHECKS]
                    stashed = None
                    continue
                if _SET_ASIDE(step.command):
                    stashed = len(deeds)
                deeds.append(Deed(step, evidence))
        return deeds

    def has(self, *kinds: Kind) -> bool:
        return any(deed.kind in kinds for deed in self.deeds)

    def all(self, *kinds: Kind) -> list[Deed]:
        return [deed for deed in self.deeds if deed.kind in kinds]

    def since(self, changes: tuple[Kind, ...], *kinds: Kind) -> list[Deed]:
        """The deeds of these kinds after the last of `changes` that took effect."""
        found: list[Deed] = []
        last = None
        for deed in reversed(self.deeds):
            # When a chain fails, its earlier commands have still run.
            is_change = deed.kind in changes or ("edit" in changes and deed.step.command.startswith("git merge"))
            if is_change and (deed.evidence.ok or deed.evidence is last):
                break
            if deed.kind in kinds:
                found.append(deed)
            last = deed.evidence
        return found[::-1]
