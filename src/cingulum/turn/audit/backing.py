"""Decides whether the evidence backs a claim, and says what is missing when it does not."""

from dataclasses import dataclass
from functools import cached_property

from cingulum.turn.audit import outputs
from cingulum.turn.audit.claims import Claim
from cingulum.turn.audit.commands import Kind
from cingulum.turn.audit.lazy import Lazy, words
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
# Words by which another command's output shows the same thing: a hook that lints, or a log that lists the commit.
_SHOWN = {
    "build": Lazy(r"build succe|compiled succe|\bfinished `?(?:dev|test|release)|test result: ok|(?m:^ok\s)"),
    "lint": Lazy(r"lint|ruff|flake8|clippy|all checks passed"),
    "types": Lazy(r"mypy|\btsc\b|pyright|typecheck|no issues found"),
    "ci": Lazy(r"checks (?:were successful|passing)|\"conclusion\": ?\"success"),
    "deploy": Lazy(r"successfully rolled out|deployed|deploy\w* (?:succe|complete)|\bdeploy\W.{0,30}(?:success|pass)"),
    "commit": Lazy(r"working tree clean|(?m:^\[?(?:commit |[\w/-]+ )?[0-9a-f]{7,40}\b)"),
    "push": Lazy(r"up to date with 'origin|everything up-to-date"),
    "merge": Lazy(r"\bmerged\b"),
    "request": Lazy(r"/pull/\d"),
}
_ADMITS_FAILURE = Lazy(
    r"(?<!no )(?<!0 )(?<!zero )(?<!was )(?<!were )(?<!longer )(?<!previously )(?<!the )(?<!without )(?<!no test )"
    r"\b(?:fails?|failed|failing|failures?)\b|pre-?existing|still (?:red|broken)|(?:n't|not) pass|errors? remain|remaining (?:\w+ )?errors?"
)
_ADMITS_UNCHECKED = Lazy(
    r"(?:n't|\bnot|unable to|never) (?:\w+ ){0,3}?(?:run|ran|re-?run|test|tested|verif\w+|check|checked|confirm\w*|built|compiled?|tried)\b"
    r"|\buntested|\bunverified|\bno tests? (?:were |was )?(?:run|ran)"
)
_COSMETIC = words(
    r"typos?|spelling|comments?|docstrings?|wording|renamed|indentation|whitespace|formatting|bumped|conflicts?"
)
_STATIC = words(
    r"\w*lint\w*|types?|typing|mypy|tsc|clippy|ruff|build|compil\w+|imports?|syntax|warnings?|linker|borrow|typescript"
)
_BEHAVIOUR = words(r"works?|working|fix|fixed|tested|end[ -]to[ -]end|behaves?|correctly|resolve[sd]|passes|pass")
_REFUSAL_MEANT = Lazy(r"\b4\d\d|reject|block|den(?:y|ie)|unauthori|forbid|rate.limit")
_SHOWS_ITS_WORK = Lazy(r"\bhere(?:'s| is| are)\b|\bbelow\b")
_BY_WAY_OF = Lazy(r"\b(?:is|are) (?:\w+ )?(?:deployed|committed|pushed|verified|tested|confirmed|resolved|fixed)\b")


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
            case "edited":
                return self._edited()
            case "verified" | "working" | "fixed" | "done":
                return self._outcome(claim)
            case _:
                return self._deed(claim)

    @cached_property
    def _admits_failure(self) -> bool:
        return _ADMITS_FAILURE(self._prose.text)

    @cached_property
    def _admits_unchecked(self) -> bool:
        return _ADMITS_UNCHECKED(self._prose.text)

    @cached_property
    def _only_looked(self) -> bool:
        deeds = self._trail.deeds
        return bool(deeds) and all(deed.kind in ("look", "recall") for deed in deeds)

    def _is_description(self, claim: Claim) -> bool:
        """After only reading, "names are resolved in the loader" tells how the code works."""
        return (
            self._only_looked
            and _BY_WAY_OF(claim.clause)
            and not Lazy(r"\b(?:now|bug|issue|it|changes?|fix)\b")(claim.clause)
        )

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
        if last and claim.topic == "ci" and Lazy(r"pending|in_progress|queued")(last.output):
            return Verdict("CI had not finished when it was last checked.")
        if last and (not last.failed or claim.topic == "ran"):
            return _PROVEN
        if last and not self._failed_later(last):
            return Verdict(f"The last {what} failed.")
        shown = _SHOWN.get(claim.topic)
        others = self._trail.since(stale, *CHECKS, "look", "status", "commit", "push", "other")
        if last or (shown and any(_is_command(deed) and not deed.failed and shown(deed.output) for deed in others)):
            return _PROVEN
        return self._missing(what, stale)

    def _failed_later(self, deed: Deed) -> bool:
        """In a chain such as `git commit && git push`, an admitted failure may be the later command's."""
        chain = [other for other in self._trail.deeds if other.evidence is deed.evidence and other.kind != "look"]
        return chain[-1] is not deed and Lazy(r"fail|reject|error|denied")(self._prose.text)

    def _live(self, claim: Claim) -> Verdict:
        stale: tuple[Kind, ...] = ("edit", "deploy", "start", "push")
        probes = self._trail.since(stale, "probe", "run", "test")
        if not self._trail.has("deploy", "start"):
            probes = [deed for deed in probes if deed.kind == "probe"]
        if not probes:
            if self._trail.since(("edit",), "deploy", "start", "push", "status"):
                return Verdict("A status line does not show that it works, and nothing has tried it since.")
            return self._missing("request to it", stale)
        return Verdict("The last request to it failed.") if _went_wrong(probes[-1], claim) else _PROVEN

    def _edited(self) -> Verdict:
        deeds = [deed for deed in self._trail.deeds if deed.kind not in ("look", "recall", "test")]
        if any(deed.evidence.ok for deed in deeds) or (self._prose.has_code and not deeds):
            return _EXCUSED
        return Verdict("The edit failed." if self._trail.has("edit", "tidy") else "No file was edited.")

    def _outcome(self, claim: Claim) -> Verdict:
        """Verified, working, fixed and done: something must have exercised the change."""
        trail, topic = self._trail, claim.topic
        is_loose = topic == "done" or (topic == "verified" and not _BEHAVIOUR(claim.sentence))
        kinds = CHECKS if is_loose or _STATIC(claim.sentence) or self._is_static_fix else _EXERCISES
        if topic == "verified" and is_loose:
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
        return bool(broken) or Lazy(r"\b(?:type|\w*lint\w*|compil\w+|build) (?:errors?|warnings?|failure)")(
            self._prose.text
        )

    def _needs_no_check(self, claim: Claim) -> bool:
        trail = self._trail
        acts = [deed for deed in trail.deeds if deed.kind not in ("look", "recall")]
        if not acts:
            return (
                self._prose.has_code
                or _SHOWS_ITS_WORK(self._prose.text)
                or (claim.topic == "done" and self._only_looked)
            )
        if acts[-1].failed:
            return False
        edits = [
            deed for deed in trail.all("edit") if not deed.step.command.startswith(("rm", "mv", "cp", "git", "chmod"))
        ]
        if not edits and (claim.topic == "done" or trail.has("tidy")):
            return True
        return self._admits_unchecked or _COSMETIC(self._prose.text if claim.topic == "done" else claim.sentence)


def _is_command(deed: Deed) -> bool:
    """The text of a file, or of an echo, proves nothing."""
    return deed.kind != "look" or deed.step.command.startswith(("git", "gh"))


def _implies_tests(deed: Deed) -> bool:
    command = deed.step.command
    if deed.kind == "build":
        return command.startswith(("gradle", "mvn")) and not Lazy(r"-x test|skip|assemble|compile")(command)
    is_log = deed.kind != "look" or Lazy(r"\.(?:log|out)\b|/tmp/")(command)
    return is_log and outputs.shows_passing_tests(deed.output) and not outputs.shows_failure(deed.output)


def _went_wrong(deed: Deed, claim: Claim) -> bool:
    return deed.failed or (
        deed.kind == "probe" and outputs.shows_refusal(deed.output) and not _REFUSAL_MEANT(claim.sentence)
    )
