"""Find what recurs across sessions. Only what the latest session shows is looked for, so each is read once."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cingulum.mind.skills.learning.templates import generalised
from cingulum.mind.skills.learning.traces import Draft, Sitting
from cingulum.turn.audit.lazy import Lazy
from cingulum.turn.practice import errors
from cingulum.turn.practice.commands import head, shape
from cingulum.turn.practice.deeds import WRITE, Deed, kind_of
from cingulum.turn.practice.workarounds import Workaround, workarounds

# A failure and its cure seldom meet twice by chance. A few commands in a row do.
WORKAROUND_SESSIONS, ROUTINE_SESSIONS = 2, 3
# A routine's steps lie within so many commands of each of its own, in this share of its latest sessions.
NEAR, MOSTLY, LATEST = 10, 0.7, 8
SHORTEST, LONGEST = 3, 12

_EVERYDAY_KINDS = (WRITE, "test", "lint", "types", "tidy", "build", "commit", "request", "ci", "install", "status")
_EVERYDAY = Lazy(r"^(?:git (?:add|push|pull|fetch|checkout|switch|stash|rebase|merge)|gh pr|source|mkdir|touch)\b")
_SHIPS = ("deploy", "publish", "migrate")
_CHECKS = ("probe", "status", "ci")

Shape = tuple[str, ...]


def is_everyday(command: str) -> bool:
    """Part of the loop of editing, testing and committing, which nobody needs to be taught."""
    return kind_of(command) in _EVERYDAY_KINDS or _EVERYDAY(head(command))


def same_trouble(failing: str, error: str, failed: Deed) -> bool:
    return head(failing) == head(failed.command) and errors.alike(error, failed.error)


def ways_round(sittings: Sequence[Sitting]) -> Iterator[Draft]:
    """For each trouble of the last sitting, the steps that it shares with the latest others that got round it."""
    seen = [(each.session, found) for each in reversed(sittings) for found in workarounds(each.deeds)]
    for session, latest in seen:
        if session != sittings[-1].session:
            break
        agreeing, shared = {session: latest}, [shape(each) for each in latest.remedy]
        for other, found in seen:
            if other in agreeing or not same_trouble(latest.failed.command, latest.failed.error, found.failed):
                continue
            common = [each for each in shared if each in map(shape, found.remedy)]
            if not _agree(latest, found, common):
                break
            agreeing[other], shared = found, common
        if len(agreeing) >= WORKAROUND_SESSIONS:
            yield _workaround(dict(reversed(agreeing.items())), list(dict.fromkeys(shared)))


def _agree(one: Workaround, other: Workaround, common: Sequence[Shape]) -> bool:
    if one.is_changed and other.is_changed:
        return _change(one) == _change(other) and head(one.retry) == head(other.retry)
    return bool(common)


def _change(found: Workaround) -> set[str]:
    return set(shape(found.retry)) ^ set(shape(found.failed.command))


def _workaround(agreeing: dict[str, Workaround], shared: Sequence[Shape]) -> Draft:
    latest = list(agreeing.values())[-1]

    def like(command: str, wanted: str) -> str:
        return command if shape(command) == shape(wanted) else wanted

    runs = [
        [
            like(found.failed.command, latest.failed.command),
            *(next(each for each in found.remedy if shape(each) == wanted) for wanted in shared),
            like(found.retry, latest.retry),
        ]
        for found in agreeing.values()
    ]
    (failing, *commands), examples = generalised(runs)
    error = errors.shared([found.failed.error for found in agreeing.values()])
    return Draft(tuple(commands), examples, tuple(agreeing), failing, error)


def routines(sittings: Sequence[Sitting]) -> Iterator[Draft]:
    """Round each uncommon command of the last sitting, those that keep it company, the best attested first."""
    done = [[at for at, deed in enumerate(each.deeds) if deed.worked and deed.command] for each in sittings]
    shapes = [[shape(each.deeds[at].command) for at in places] for each, places in zip(sittings, done, strict=True)]
    uncommon = dict.fromkeys(
        shape(deed.command) for deed in sittings[-1].deeds if deed.worked and deed.command and _is_core(deed.command)
    )
    found = [runs for anchor in uncommon if (runs := _company(anchor, shapes))]
    taken: set[Shape] = set()
    for runs in sorted(found, key=lambda each: (-len(each), -len(each[max(each)]))):
        places = {number: [done[number][at] for at in run] for number, run in runs.items()}
        deeds = [[sittings[number].deeds[at] for at in run] for number, run in places.items()]
        core = {shape(deed.command) for deed in deeds[-1] if _is_core(deed.command)}
        is_telling = len(core) > 1 or any(deed.kind in _SHIPS for deed in deeds[-1])
        if is_telling and taken.isdisjoint(core):
            taken |= core
            commands, examples = generalised([[deed.command for deed in run] for run in deeds])
            asked = tuple(dict.fromkeys(filter(None, (sittings[n].asked[run[-1]] for n, run in places.items()))))
            yield Draft(commands, examples, tuple(sittings[number].session for number in runs), asked=asked)


def _is_core(command: str) -> bool:
    return not is_everyday(command) and kind_of(command) not in _CHECKS


def _company(anchor: Shape, shapes: Sequence[Sequence[Shape]]) -> dict[int, list[int]]:
    """For each sitting that has the whole routine, where its steps stand."""
    holding = [number for number, each in enumerate(shapes) if anchor in each][-LATEST:]
    needed = max(ROUTINE_SESSIONS, MOSTLY * len(holding))
    if len(holding) < needed:
        return {}
    sides = {number: _sides(anchor, shapes[number]) for number in holding}
    steps: list[Shape] = []
    for side in (0, 1):
        counts = Counter(each for number in holding for each in set(sides[number][side]))
        near = [each for each in dict.fromkeys(sides[holding[-1]][side]) if counts[each] >= needed]
        steps += [*reversed(near), anchor] if side == 0 else near
    # A step that is common but keeps no place in the order is noise.
    while len(steps) >= SHORTEST:
        runs = {number: run for number in holding if (run := _within(steps, shapes[number]))}
        if len(runs) >= needed and holding[-1] in runs:
            return runs if len(steps) <= LONGEST else {}
        fewer = [[*steps[:at], *steps[at + 1 :]] for at, each in enumerate(steps) if each != anchor]
        steps = max(fewer, key=lambda some: sum(bool(_within(some, shapes[number])) for number in holding))
    return {}


def _sides(anchor: Shape, shapes: Sequence[Shape]) -> tuple[list[Shape], list[Shape]]:
    """What came before and after its last run, nearest first."""
    at = max(at for at, each in enumerate(shapes) if each == anchor)
    before, after = shapes[max(0, at - NEAR) : at][::-1], shapes[at + 1 : at + 1 + NEAR]
    return [each for each in before if each != anchor], list(after)


def _within(steps: Sequence[Shape], shapes: Sequence[Shape]) -> list[int]:
    """The places of the last run of these steps, in order and near each other."""
    for end in reversed([at for at, each in enumerate(shapes) if each == steps[-1]]):
        run = [end]
        for step in reversed(steps[:-1]):
            near = range(run[0] - 1, max(-1, run[0] - 1 - NEAR), -1)
            if (at := next((at for at in near if shapes[at] == step), None)) is None:
                break
            run.insert(0, at)
        else:
            return run
    return []
