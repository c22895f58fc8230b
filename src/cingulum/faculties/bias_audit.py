"""Judge the list as a whole: echoes, one source or one week taking it over, and one side of a contradiction."""

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition.faculty import Faculty, Shortlist
from cingulum.records import Tally

# Two items start to echo each other at the first similarity, and are the same thing twice at the second.
SIMILAR, IDENTICAL = 0.8, 0.95
# In log-odds, for the square of the echoes that are already listed: a second telling costs little, a fourth a lot.
ECHO_COST = 1.5
# One group may hold this share of the list before each further place costs it something. One
# conversation often does hold the whole answer, so the share is generous.
FAIR_SHARE = 0.9
CROWDING_COST = 0.3
# The newest tenth of the time that the candidates span counts as recent.
RECENT_SHARE = 0.1
SURELY_SUPERSEDED = 0.5
# An audit that flags most lists is too strict for this brain, and one that flags few can afford to be stricter.
USUAL_FLAG_RATE = 0.3
MAX_DRIFT = 0.04
SETTLING_RUNS = 50


def _drift(tally: Tally) -> float:
    rate = (tally.fired + USUAL_FLAG_RATE * SETTLING_RUNS) / (tally.ran + SETTLING_RUNS)
    return MAX_DRIFT * (rate - USUAL_FLAG_RATE) / (1 - USUAL_FLAG_RATE)


class BiasAudit(Faculty):
    name = "bias_audit"

    def rebalance(self, shortlist: Shortlist, tally: Tally) -> NDArray[np.float32] | None:
        drift = _drift(tally)
        echoes = np.clip((shortlist.alike - SIMILAR - drift) / (IDENTICAL - SIMILAR - drift), 0, 1).astype(np.float32)
        np.fill_diagonal(echoes, 0)
        places = min(shortlist.limit, len(shortlist.scores))
        fair = max(2, round((FAIR_SHARE + drift) * places))
        crowds = [crowd for crowd in _groups(shortlist, places) if crowd[:places].sum() > fair and not crowd.all()]
        one_sided = _one_sided(shortlist, np.arange(places))
        if not (crowds or echoes[:places, :places].any() or one_sided):
            return None
        change = _fill(shortlist, places, echoes, crowds, fair)
        scores = shortlist.scores + change
        listed = np.argsort(-scores, kind="stable")[:places]
        # The newer version takes the last place, so that the reader sees both sides.
        for newer in _one_sided(shortlist, listed[:-1])[:1]:
            change[newer] += max(0, scores[listed[-1]] - scores[newer] + 1e-3)
        return change


def _groups(shortlist: Shortlist, places: int) -> list[NDArray[np.bool_]]:
    """The commonest source of the list, and the recent items, unless most candidates are recent."""
    sources, counts = np.unique(shortlist.sources[:places], return_counts=True)
    times = shortlist.times
    recent = times > times.max() - RECENT_SHARE * (times.max() - times.min())
    return [shortlist.sources == sources[counts.argmax()], *([recent] if recent.mean() < 0.5 else [])]


def _one_sided(shortlist: Shortlist, listed: NDArray[np.int64]) -> list[int]:
    """Newer versions of the best hit, if the list has none of them."""
    newer = np.flatnonzero(shortlist.superseded[listed[:1]].max(axis=0, initial=0) >= SURELY_SUPERSEDED).tolist()
    return [] if set(newer) & set(listed.tolist()) else newer


def _fill(
    shortlist: Shortlist, places: int, echoes: NDArray[np.float32], crowds: list[NDArray[np.bool_]], fair: int
) -> NDArray[np.float32]:
    """Fill the list place by place, charging each candidate for what is on it already."""
    count = len(shortlist.scores)
    echoed, crowded, cost = np.zeros((3, count), np.float32)
    waiting = np.ones(count, np.bool_)
    held = [0] * len(crowds)
    for _ in range(places):
        chosen = int(np.where(waiting, shortlist.scores - cost, -np.inf).argmax())
        waiting[chosen] = False
        echoed += echoes[chosen]
        for number, crowd in enumerate(crowds):
            held[number] += crowd[chosen]
            if crowd[chosen] and held[number] >= fair:
                crowded += crowd
        cost = np.where(waiting, ECHO_COST * echoed**2 + CROWDING_COST * crowded, cost)
    return np.asarray(-cost, np.float32)
