import pytest
from hypothesis import given
from hypothesis import strategies as st

from cingulum.cognition.confidence import EVIDENCE, PRIORS, Evidence, spread

NODES = st.integers(0, 5)
LINKS = st.lists(st.builds(Evidence, NODES, NODES, st.sampled_from(sorted(EVIDENCE)), st.floats(0.01, 1)), max_size=25)


@given(st.lists(st.sampled_from(list(PRIORS)), min_size=6, max_size=6), LINKS)
def test_any_graph_comes_to_rest_no_higher_than_its_best_evidence_in_any_order(standings, links):
    believed = spread(dict(enumerate(standings)), links)
    assert all(0 < each <= max(map(PRIORS.get, standings)) for each in believed.values())
    assert spread(dict(enumerate(standings)), links[::-1]) == pytest.approx(believed)


def test_closing_a_cycle_inflates_nothing():
    standings = {0: "verified", 1: "unreviewed", 2: "unreviewed", 3: "unreviewed"}
    chain = [Evidence(each, each + 1, "supports", 1) for each in range(3)]
    believed = spread(standings, chain)
    assert believed[0] > believed[1] > believed[2] > believed[3] > PRIORS["unreviewed"]
    assert spread(standings, [*chain, Evidence(3, 1, "supports", 1), Evidence(3, 0, "supports", 1)]) == pytest.approx(
        believed
    )


def test_doubt_reaches_what_requires_the_doubted():
    standings = {0: "verified", 1: "unreviewed", 2: "unreviewed"}
    believed = spread(standings, [Evidence(0, 1, "contradicts", 1), Evidence(2, 1, "requires", 1)])
    assert believed[1] < believed[2] < PRIORS["unreviewed"]
