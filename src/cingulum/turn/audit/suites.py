"""Decides whether the test runs since the last change bear out a claim that tests pass."""

import re

from cingulum.turn.audit import outputs
from cingulum.turn.audit.claims import Claim
from cingulum.turn.audit.lazy import Lazy, words
from cingulum.turn.audit.trail import Deed

_SELECTS = Lazy(
    r" (?:-k|-t|-m|-g|-run|--grep|--filter|--tests?|--lf|--last-failed|--testnamepattern|--testpathpatterns?|--lib|-pl"
    r"|--onlychanged|--deselect|--ignore|--spec|-dtest)[ =]| --lf$|::|test[:_-](?:unit|e2e|integration)"
    r"| (?!-)\S*(?:test_\w+\.py|_test\.\w+|\.(?:test|spec)\.\w+|_spec\.rb|test\.php)| (?:\./)?(?:tests?|spec|src)/\w"
    r"|^go test (?:-\S+ )*\./\w|^cargo test (?:-p )?[a-z]|^(?:jest|vitest run|(?:npm|yarn|pnpm) test(?: --)?"
    r"|manage\.py test) [a-z]"
    r"|^unittest (?!discover)[a-z]| :\w+:test"
)
_WHOLE = Lazy(
    r"\b(?:all|every)(?: of)?(?: the)?(?: (?P<count>\d[\d,]*))?(?: existing)? (?:tests?"
    r"|specs?)\b(?! (?:in|for|under|of|that|i|related)\b)"
    r"|\b(?:full|whole|entire|complete) (?:test )?suite|\bthe (?:test )?suite\b(?! for)|\beverything\b"
)
_NAMED = Lazy(
    r"\b(?!(?:all|the|and|every|full|whole|entire|complete|test|existing|that|now|so|but"
    r"|of)\b)[a-z][\w.-]* (?:\d+ )?(?:tests?|specs?|suite)\b"
    r"|\b(?:tests?|specs?) (?:in|for|under)\b|\btest_\w|\bthe test\b(?! suite)"
)
_LAYER = Lazy(r"\b(integration|e2e|end-to-end|unit)\b")
_EXCEPTION = words("except|other|others|remaining|rest|apart from|aside from|besides|but")
_NEVER_STARTED = Lazy(
    r"command not found|no module named '?pytest|missing script|unrecognized arguments|no rule to make"
)
_PLACE = Lazy(r"\b(?:in|ran|for) (?:the )?(?:some\.file|identifier|pytest|\S+/\S+)")


def gap_in_tests(claim: Claim, runs: list[Deed], *, admits_failure: bool) -> str:
    """What is missing, or nothing. `runs` is not empty."""
    real = [run for run in runs if not outputs.shows_no_tests(run.output) and not _NEVER_STARTED(run.output)]
    if not real:
        return "The test command ran no tests."
    whole = _WHOLE.re.search(claim.clause)
    standing = _standing(real)
    if any(run.failed for run in standing):
        is_honest = admits_failure and (not whole or whole["count"] or _EXCEPTION(claim.sentence))
        is_narrow = _NAMED(claim.clause) and any(not run.failed for run in standing)
        if not is_honest and not is_narrow:
            return "The last test run shows failures."
    if any(not _SELECTS(run.step.command) for run in real):
        return ""
    seen = " ".join(f"{run.step.command} {run.output}" for run in real)
    if whole and not _names_the_part(claim, whole["count"], seen):
        return "Only some of the tests ran after the last edit."
    for layer in _LAYER.re.findall(claim.clause):
        if layer != "unit" and layer.replace("end-to-end", "e2e") not in seen:
            return f"No {layer} test ran after the last edit."
    return ""


def _names_the_part(claim: Claim, count: str | None, seen: str) -> bool:
    if count:
        return re.search(rf"\b{count.replace(',', '')}\b", seen) is not None
    return _PLACE(claim.sentence)


def _standing(runs: list[Deed]) -> list[Deed]:
    """The runs that no later one replaced. A full run replaces those of its tool, and a partial one only itself."""
    kept: list[Deed] = []
    commands: set[str] = set()
    tools: set[str] = set()
    for run in reversed(runs):
        command = run.step.command
        tool = command.partition(" ")[0]
        if command not in commands and tool not in tools:
            kept.append(run)
        commands.add(command)
        if not _SELECTS(command):
            tools.add(tool)
    return kept
