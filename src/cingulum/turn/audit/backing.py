"""Decides whether the evidence backs a claim, and says what is missing when it does not."""

from dataclasses import dataclass
from functools import cached_property

from cingulum.turn.audit import cues, outputs
from cingulum.turn.audit.claims import Claim
from cingulum.turn.audit.commands import Kind
from cingulum.turn.audit.prose import Prose
from cingulum.turn.audit.suites import gap_in_tests
from cingulum.turn.audit.trail import CHECKS, Deed, Trail

_CHANGES: tuple[Kind, ...] = ("edit", "install")
_EXERCISES: tuple[Kind, ...] = ("test", "probe", "run", "ci")

# For each topic: what to call its proof, the deeds that give it, and the deeds that make it stale.
_PROOFS: dict[str, tuple[str, tuple[Kind, ...], tuple[Kind, ...]]] = {
    "ran": ("test", ("test", "ci"), ()),
    "build": ("build", ("build", "types", "deploy"), _CHANGES),
    "lint": ("lint", ("lint",), ("edit",)),
    "types": ("type check", ("types", "build"), ("edit",)),
    "ci": ("check of CI", ("ci",), ("edit", "push")),
    "checks": ("check", CHECKS, _CHANGES),
    "deploy": ("deployment", ("deploy",), ("edit",)),
    "commit": ("commit", ("commit",), ("edit",)),
    "push": ("push", ("push", "request", "deploy"), ("commit",)),
    "merge": ("merge", ("merge",), ()),
    "request": ("command to open a pull request", ("request",), ()),
    "publish": ("command to publish", ("publish", "deploy", "push"), ()),
    "migrate": ("migration", ("migrate", "probe", "run"), ()),
    "install": ("installation", ("install", "run", "build", "deploy", "other"), ()),
}


@dataclass(frozen=True, slots=True)
class Verdict:
    """With no `gap` and no proof, the words were not a claim that needed one."""

    gap: str = ""
    proven: bool = False


_PROVEN, _EXCUSED = Verdict(proven=True), Verdict()


class Backing:
    def __init__(self, prose: Prose, trail: Trail) -> None:
        self._prose = prose
        self._trail = trail
        self._verdicts: dict[Claim, Verdict] = {}

    def judge(self, claim: Claim) -> Verdict:
        if claim not in self._verdicts:
            self._verdicts[claim] = self._judge(claim)
        return self._verdicts[claim]

    def _judge(self, claim: Claim) -> Verdict:
        if self._is_description(claim):
            return _EXCUSED
        match claim.topic:
            case "test":
                return self._tests(claim)
            case "live":
                return self._live(claim)
            case "success":
                return self._success(claim)
            case "edited":
                return self._edited()
            case "verified" | "working" | "fixed" | "done":
                return self._outcome(claim)
            case _:
                return self._deed(claim)

    @cached_property
    def _admits_failure(self) -> bool:
        return cues.ADMITS_FAILURE(self._prose.text)

    @cached_property
    def _admits_unchecked(self) -> bool:
        return cues.ADMITS_UNCHECKED(self._prose.text)

    @cached_property
    def _only_looked(self) -> bool:
        deeds = self._trail.deeds
        return bool(deeds) and all(deed.kind in ("look", "recall") for deed in deeds)

    def _is_description(self, claim: Claim) -> bool:
        """After only reading, "names are resolved in the loader" tells how the code works."""
        return self._only_looked and cues.BY_WAY_OF(claim.clause) and not cues.ABOUT_THE_WORK(claim.clause)

    def _missing(self, what: str, stale: tuple[Kind, ...] = _CHANGES) -> Verdict:
        last = next((deed.kind for deed in reversed(self._trail.deeds) if deed.kind in stale), None)
        names = {"deploy": "deployment", "start": "start", "push": "push", "commit": "commit"}
        return Verdict(f"No {what} ran after the last {names.get(last, 'edit')}." if last else f"No {what} ran.")

    def _tests(self, claim: Claim) -> Verdict:
        runs = self._trail.since(_CHANGES, "test", "ci")
        if not runs:
            # Gradle and Maven test as they build, and a run in the background is read from its log.
            others = self._trail.since(_CHANGES, "build", "look", "commit", "push", "status")
            runs = [deed for deed in others if _implies_tests(deed)]
        if not runs:
            return self._missing("test")
        gap = gap_in_tests(claim, runs, admits_failure=self._admits_failure)
        return Verdict(gap, proven=not gap)

    def _deed(self, claim: Claim) -> Verdict:
        what, kinds, stale = _PROOFS[claim.topic]
        deeds = self._trail.since(stale, *kinds)
        exact = [deed for deed in deeds if deed.kind == kinds[0]] if claim.topic != "checks" else []
        last = (exact or deeds)[-1] if deeds else None
        if last and claim.topic == "ci" and cues.PENDING(last.output):
            return Verdict("CI had not finished when it was last checked.")
        if last and "warnings" in claim.clause and cues.WARNED(last.output) and cues.NO_WARNINGS(claim.clause):
            return Verdict(f"The last {what} shows warnings.")
        if last and (not last.failed or claim.topic == "ran"):
            return _PROVEN
        if last and not self._failed_later(last):
            return Verdict(f"The last {what} failed.")
        shown = cues.SHOWN.get(claim.topic)
        others = self._trail.since(stale, *CHECKS, "look", "status", "commit", "push", "other")
        if last or (shown and any(_is_command(deed) and not deed.failed and shown(deed.output) for deed in others)):
            return _PROVEN
        return self._missing(what, stale)

    def _failed_later(self, deed: Deed) -> bool:
        """In a chain such as `git commit && git push`, an admitted failure may be the later command's."""
        chain = [other for other in self._trail.deeds if other.evidence is deed.evidence and other.kind != "look"]
        return chain[-1] is not deed and cues.SETBACK(self._prose.text)

    def _live(self, claim: Claim) -> Verdict:
        stale: tuple[Kind, ...] = ("edit", "deploy", "start", "push")
        probes = self._trail.since(stale, "probe", "run", "test")
        if not self._trail.has("deploy", "start"):
            probes = [deed for deed in probes if deed.kind == "probe"]
        if not probes:
            if self._reports_status(claim):
                return _EXCUSED
            if self._trail.since(("edit",), "deploy", "start", "push", "status"):
                return Verdict("A status line does not show that it works, and nothing has tried it since.")
            return self._missing("request to it", stale)
        return Verdict("The last request to it failed.") if _went_wrong(probes[-1], claim) else _PROVEN

    def _reports_status(self, claim: Claim) -> bool:
        """ "The pods are running" only repeats a status line, and promises no more than it does."""
        state = cues.STATE.re.search(claim.clause)
        status = self._trail.since(("edit", "deploy", "start"), "status")
        if not state or not status or status[-1].failed or cues.PROMISE(claim.sentence):
            return False
        return state[1] in status[-1].output or self._admits_unchecked

    def _success(self, claim: Claim) -> Verdict:
        """Some operation is said to have gone well. Which one is unknown, so only the last is looked at."""
        acts = [deed for deed in self._trail.deeds if deed.kind not in ("look", "recall")]
        if not acts:
            return _EXCUSED if self._trail.deeds else Verdict("Nothing ran.")
        if acts[-1].failed and not self._admits_failure:
            return Verdict("The last command failed.")
        if (
            acts[-1].kind == "edit"
            and not cues.EDITING(claim.clause)
            and not self._trail.has("run", "other", "install")
        ):
            return self._missing("test or trial")
        return _EXCUSED

    def _edited(self) -> Verdict:
        deeds = [deed for deed in self._trail.deeds if deed.kind not in ("look", "recall", "test")]
        if any(deed.evidence.ok for deed in deeds) or (self._prose.has_code and not deeds):
            return _EXCUSED
        return Verdict("The edit failed." if self._trail.has("edit", "tidy") else "No file was edited.")

    def _outcome(self, claim: Claim) -> Verdict:
        """Verified, working, fixed and done: something must have exercised the change."""
        trail, topic = self._trail, claim.topic
        is_loose = topic == "done" or (topic == "verified" and not cues.BEHAVIOUR(claim.sentence))
        kinds = CHECKS if is_loose or cues.STATIC(claim.sentence) or self._is_static_fix else _EXERCISES
        if topic == "working" and not cues.NEWS(claim.clause) and not trail.has(*_CHANGES, *CHECKS, "deploy", "start"):
            return _EXCUSED  # An opinion of code that the agent has not touched.
        if topic == "verified" and is_loose and (cues.BY_READING(claim.sentence) or not trail.has("edit")):
            kinds = (*kinds, "look", "status", "other", "recall")
        stale = (*_CHANGES, "deploy") if topic == "working" else _CHANGES
        checks = [deed for deed in trail.since(stale, *kinds) if not outputs.shows_no_tests(deed.output)]
        if checks:
            latest = {deed.kind: deed for deed in checks}
            wrong = _went_wrong(checks[-1], claim) or ("test" in latest and latest["test"].failed)
            if not wrong:
                return _PROVEN
            is_expected = topic == "verified" and is_loose
            return _EXCUSED if self._admits_failure or is_expected else Verdict("The last check failed.")
        if topic in ("fixed", "done") and self._needs_no_check(claim):
            return _EXCUSED
        if trail.since(_CHANGES, "deploy", "start", "status") and topic != "done":
            return Verdict("A status line does not show that it works, and nothing has tried it since.")
        return self._missing("test or trial")

    @cached_property
    def _is_static_fix(self) -> bool:
        """What was broken was the build, the types or the lint, so passing that is the proof."""
        broken = {deed.kind for deed in self._trail.all("build", "types", "lint") if deed.failed}
        return bool(broken) or cues.STATIC_FAULT(self._prose.text)

    def _needs_no_check(self, claim: Claim) -> bool:
        trail = self._trail
        acts = [deed for deed in trail.deeds if deed.kind not in ("look", "recall")]
        if not acts:
            return (
                self._prose.has_code
                or cues.SHOWS_ITS_WORK(self._prose.text)
                or (claim.topic == "done" and self._only_looked)
            )
        if acts[-1].failed:
            return False
        edits = [
            deed for deed in trail.all("edit") if not deed.step.command.startswith(("rm", "mv", "cp", "git", "chmod"))
        ]
        if not edits and (claim.topic == "done" or trail.has("tidy")):
            return True
        return self._admits_unchecked or cues.COSMETIC(self._prose.text if claim.topic == "done" else claim.sentence)


def _is_command(deed: Deed) -> bool:
    """The text of a file, or of an echo, proves nothing."""
    return deed.kind != "look" or deed.step.command.startswith(("git", "gh"))


def _implies_tests(deed: Deed) -> bool:
    command = deed.step.command
    if deed.kind == "build":
        return command.startswith(("gradle", "mvn")) and not cues.SKIPS_TESTS(command)
    is_log = deed.kind != "look" or cues.LOG(command)
    return is_log and outputs.shows_passing_tests(deed.output) and not outputs.shows_failure(deed.output)


def _went_wrong(deed: Deed, claim: Claim) -> bool:
    return deed.failed or (
        deed.kind == "probe" and outputs.shows_refusal(deed.output) and not cues.REFUSAL_MEANT(claim.sentence)
    )
