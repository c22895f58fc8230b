"""Measure each need from the store, as the strains on it. A load of 1 leaves a need half met."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.cognition.strength import DAY_SECONDS
from cingulum.display.text import plural
from cingulum.mind.drives.gauges import Drive, Visit
from cingulum.store import links, needs, readings

# How many of each make a load of 1.
GAPS, MISSES, CONTRADICTIONS, DOUBTS, FAILING_SKILLS = 5, 30, 3, 6, 2
QUARANTINED, UNREVIEWED, UNSLEPT_DAYS, UNINDEXED, UNREAD, DAYS_APART = 10, 1000, 10, 1000, 20, 60
# A brain that is a hundred times larger than this puts up with ten times the disputes and quarantine.
USUAL_SIZE = 200
# A smaller brain has no need of sleep.
SLEEPS_FROM, SLEEP_EVERY_DAYS = 20, 2
# Few people review everything, and nobody owes the brain a visit. Neither can propose a goal alone.
MOST_FOR_UNREVIEWED, MOST_FOR_ABSENCE = 0.5, 0.6
VISIT_HALF_LIFE_DAYS = 7.0
# The benefit of the doubt, as good sessions and approvals that are presumed.
PRESUMED_SUCCESSES, PRESUMED_APPROVALS = 2, 4
MOST_DISPUTES = 2000


class Strain(NamedTuple):
    load: float
    cause: str
    remedy: str = ""


def strains(reach: Reach, now: datetime, slept_at: datetime | None) -> dict[Drive, list[Strain]]:
    standings = needs.standings(reach.desk.store)
    scale = math.sqrt(max(1.0, standings.total() / USUAL_SIZE))
    visits = reach.ledger(Visit).open(scopes.EVERY)
    every: dict[Drive, list[Strain]] = {
        "coverage": _coverage(reach),
        "competence": [*_outcomes(visits, now), *_skills(reach)],
        "integrity": _integrity(reach, scale),
        "upkeep": _upkeep(reach, standings, scale, _days(slept_at or needs.first_written(reach.desk.store), now)),
        "bond": _bond(visits, now),
    }
    return {drive: sorted((each for each in some if each.load > 0), reverse=True) for drive, some in every.items()}


def _days(since: datetime | None, now: datetime) -> float:
    return max(0.0, (now - since).total_seconds() / DAY_SECONDS) if since else 0.0


def _recency(visit: Visit, now: datetime) -> float:
    return math.pow(0.5, _days(visit.at, now) / VISIT_HALF_LIFE_DAYS)


def _coverage(reach: Reach) -> list[Strain]:
    if not reach.is_on("curiosity"):
        return []
    from cingulum.mind.curiosity.gaps import Gaps

    gaps = reach.part(Gaps).list(scope=scopes.EVERY)
    missed = sum(each.misses for each in gaps)
    remedy = "`cingulum gaps` lists the questions; remember each answer."
    return [
        Strain(len(gaps) / GAPS, plural(len(gaps), "open gap"), remedy),
        Strain(missed / MISSES, plural(missed, "missed recall"), remedy),
    ]


def _outcomes(visits: Sequence[Visit], now: datetime) -> list[Strain]:
    failed = [_recency(each, now) for each in visits if each.state == "failure"]
    worked = sum(_recency(each, now) for each in visits if each.state in ("success", "workaround"))
    cause = f"{len(failed)} of the last {plural(len(visits), 'session')} failed"
    return [Strain(sum(failed) / (worked + PRESUMED_SUCCESSES), cause, "Keep what went wrong as scars.")]


def _skills(reach: Reach) -> list[Strain]:
    if not reach.is_on("skills"):
        return []
    from cingulum.mind.skills.catalogue import Catalogue

    held = reach.part(Catalogue).held(scopes.EVERY)
    failing = sum(
        each.state == "benched" or (each.state == "active" and each.failures > each.successes) for each in held
    )
    remedy = "`cingulum skills` shows which; mend or uninstall them."
    return [Strain(failing / FAILING_SKILLS, plural(failing, "failing skill"), remedy)]


def _integrity(reach: Reach, scale: float) -> list[Strain]:
    edges = links.disputes(reach.desk.store.seen_from(scopes.EVERY), MOST_DISPUTES)
    # A pair counts once, as a contradiction if it is that too.
    kinds = Counter({frozenset(edge[:2]): edge.type for edge in reversed(edges)}.values())
    clashes, doubts, remedy = kinds["contradicts"], kinds["replaces"], "A person settles them in review."
    return [
        Strain(clashes / CONTRADICTIONS / scale, plural(clashes, "contradiction"), remedy),
        Strain(doubts / DOUBTS / scale, plural(doubts, "doubtful replacement"), remedy),
    ]


def _upkeep(reach: Reach, standings: Counter[str], scale: float, unslept: float) -> list[Strain]:
    desk, view = reach.desk, reach.desk.index.read(0, embed=False)
    held, unseen = standings["quarantined"], standings["unreviewed"] + standings["corroborated"]
    overdue = (unslept - SLEEP_EVERY_DAYS) * (standings.total() >= SLEEPS_FROM)
    behind = view.unindexed + (view.unembedded if desk.embedder else 0)
    unread = len(readings.unread(desk.store)) if desk.models.background else 0
    review = "A person goes through the review queue."
    return [
        Strain(held / QUARANTINED / scale, f"{held:,} in quarantine", review),
        Strain(min(MOST_FOR_UNREVIEWED, unseen / UNREVIEWED), f"{unseen:,} unreviewed", review),
        Strain(overdue / UNSLEPT_DAYS, f"no sleep for {plural(int(unslept), 'day')}", "Run `cingulum sleep`."),
        Strain(behind / UNINDEXED, f"{behind:,} not indexed", "Run `cingulum reindex --missing`."),
        Strain(unread / UNREAD, f"{plural(unread, 'session')} not extracted", "Run `cingulum extract`."),
    ]


def _bond(visits: Sequence[Visit], now: datetime) -> list[Strain]:
    against = sum(each.corrections * _recency(each, now) for each in visits)
    behind = sum(each.approvals * _recency(each, now) for each in visits)
    corrections, approvals = sum(each.corrections for each in visits), sum(each.approvals for each in visits)
    apart = int(_days(max((each.at for each in visits), default=None), now))
    return [
        Strain(
            against / (behind + PRESUMED_APPROVALS),
            f"{plural(corrections, 'correction')} against {plural(approvals, 'approval')}",
            "Keep what the user has had to correct as rules.",
        ),
        Strain(min(MOST_FOR_ABSENCE, apart / DAYS_APART), f"{plural(apart, 'day')} since the last session"),
    ]
