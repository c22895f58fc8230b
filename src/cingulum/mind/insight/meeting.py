"""Where the activation from several cues meets."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from cingulum.attention.reach import Reach
from cingulum.index.terms import code, terms
from cingulum.intake.screening import screen
from cingulum.mind.insight.restating import Restated, restate
from cingulum.mind.insight.spreading import WIDE, Spread, Trace
from cingulum.mind.lookout import Lookout, asked, clipped, hit_of
from cingulum.recall import query
from cingulum.records import Hit, Memory

T = TypeVar("T")

NAME = "insight"
MOST_CUES = 6
# Activation counts on a log scale from here, so that three faint paths beat two bright ones.
FAINT = 0.01
# Recall finds what holds a cue itself, so that is worth less here than what is reached from it.
HELD_WORTH = 0.25
# A word loses this share of its strength, or so, for each factor of e in the number of items that hold it.
COMMONNESS = 0.05
QUOTED_CHARACTERS, STEP_CHARACTERS = 300, 100


@dataclass(frozen=True, slots=True)
class Path:
    """From a `cue`, `through` these memories. Each leads on `by` a word that the next holds, or by a link if empty."""

    cue: str
    through: Sequence[Hit]
    by: Sequence[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Meeting:
    """A memory, with its `hit`, or else a word or a name."""

    text: str
    strength: float
    paths: Sequence[Path]
    hit: Hit | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Insight:
    """The problem restated as `cues`, what was `dropped`, and the `memories` and `words` where the cues meet."""

    cues: Sequence[str]
    dropped: Sequence[str]
    memories: Sequence[Meeting]
    words: Sequence[Meeting]
    degraded: Sequence[str] = ()


class Met(NamedTuple):
    strength: float
    traces: dict[str, Trace]


def seek(reach: Reach, problem: str, limit: int, scope: str | None) -> Insight:
    lookout = Lookout(reach, asked(reach, NAME, problem, limit, scope), patient=True)
    cues, dropped = loosened(lookout, restate(problem, reach.desk.clock().date()))
    spread = Spread(lookout, cues, WIDE)
    memories, words = ranked(spread.memories)[: 2 * limit], _telling(lookout, ranked(spread.words))[: 2 * limit]
    read = spread.read | lookout.read([at for at, _ in memories])
    at_memories = {at: found for at, met in memories if at in read and (found := meeting(read[at], met, read))}
    at_words = [found for _, met in words if (found := meeting(None, met, read))]
    reach.desk.churn.count_shown(list(at_memories)[:limit], None, reach.desk.clock())
    has_met = bool(at_memories or at_words)
    reach.desk.churn.ran((NAME, has_met, has_met))
    return Insight(
        cues=list(spread.memories),
        dropped=[*dropped, *(cue for cue in cues if cue not in spread.memories)],
        memories=list(at_memories.values())[:limit],
        words=at_words[:limit],
        degraded=lookout.degraded,
    )


def loosened(lookout: Lookout, restated: Restated) -> Restated:
    """Of too many cues, those go that the brain has never met, and then the commonest, which lead everywhere."""
    if len(restated.cues) <= MOST_CUES:
        return restated

    def vagueness(cue: str) -> float:
        return min(filter(None, _frequencies(lookout, terms(cue))), default=math.inf)

    kept = sorted(restated.cues, key=vagueness)[:MOST_CUES]
    rest = [cue for cue in restated.cues if cue not in kept]
    return Restated([cue for cue in restated.cues if cue in kept], [*restated.dropped, *rest])


def ranked(reached: Mapping[str, Mapping[T, Trace]]) -> list[tuple[T, Met]]:
    """What at least two cues reach, strongest first."""
    arrivals: dict[T, dict[str, Trace]] = {}
    for cue, traces in reached.items():
        for node, trace in traces.items():
            arrivals.setdefault(node, {})[cue] = trace
    met = [(node, dict(_independent(traces))) for node, traces in arrivals.items() if len(traces) > 1]
    scored = [(node, Met(sum(map(_worth, traces.values())), traces)) for node, traces in met if len(traces) > 1]
    return sorted(scored, key=lambda each: -each[1].strength)


def meeting(memory: Memory | None, met: Met, read: Mapping[int, Memory]) -> Meeting | None:
    """None if a memory on the way is gone, or something that it quotes fails screening."""
    if not all(at in read for trace in met.traces.values() for at in trace.through):
        return None
    paths = [
        Path(cue, [hit_of(read[at], clipped(read[at].title, STEP_CHARACTERS), 0) for at in trace.through], trace.by)
        for cue, trace in met.traces.items()
    ]
    text = clipped(memory.text, QUOTED_CHARACTERS) if memory else paths[0].by[-1]
    if screen("\n".join([text, *(hit.excerpt for path in paths for hit in path.through)])):
        return None
    hit = hit_of(memory, text, met.strength) if memory else None
    return Meeting(text=text, strength=round(met.strength, 3), paths=paths, hit=hit)


def _independent(traces: Mapping[str, Trace]) -> Iterator[tuple[str, Trace]]:
    """Cues whose paths run through one memory have met there already, and count once beyond it."""
    passed: set[int] = set()
    kept = set()
    for cue, trace in sorted(traces.items(), key=lambda each: -each[1].activation):
        if passed.isdisjoint(trace.through):
            passed.update(trace.through)
            kept.add(cue)
    return ((cue, trace) for cue, trace in traces.items() if cue in kept)


def _worth(trace: Trace) -> float:
    return math.log1p(trace.activation * (1 if trace.through else HELD_WORTH) / FAINT)


def _telling(lookout: Lookout, words: list[tuple[str, Met]]) -> list[tuple[str, Met]]:
    """A word that is everywhere is reached from any cue."""
    counts = _frequencies(lookout, [term for term, _ in words])
    weighed = [
        (term, met._replace(strength=met.strength / (1 + COMMONNESS * math.log(max(count, 1)))))
        for (term, met), count in zip(words, counts, strict=True)
    ]
    return sorted(weighed, key=lambda each: (-len(each[1].traces), -each[1].strength))


def _frequencies(lookout: Lookout, words: list[str]) -> list[int]:
    return list(query.weigh(words, list(map(code, words)), lookout.view).frequency.tolist())
