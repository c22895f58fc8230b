import pytest

from cingulum import Turn
from cingulum.chat import citations, findings

QUESTION = "Where does Rui's sister work?"
JOINED = "Rui's sister Ines works at the Santa Clara hospital"


@pytest.fixture
def evidence(brain):
    ids = [
        brain.remember("Ines is Rui's sister").id,
        brain.remember("Ines works at the Santa Clara hospital", scope="family").id,
        *brain.record("talk", [Turn("user", "I keep three bee hives on the roof.")]),
    ]
    hits = {hit.id: hit for hit in brain.research(QUESTION, scope="family").evidence}
    return [hits[id] for id in ids]


def kept(brain, answer, evidence):
    saved = findings.keep(brain, QUESTION, citations.checked(answer, evidence), "chat")
    return [brain.get(each.id) for each in saved]


def test_only_what_is_cited_supported_and_new_is_kept(brain, evidence):
    answer = f"""{JOINED} [1][2]. Ines is employed by the Santa Clara hospital [2]. Ines is a sister of Rui [1][2].
    Rui's sister Ines hates her job at the hospital [1][2]. Rui's sister Ines works at the Sao Jose hospital [1][2].
    She works at the Santa Clara hospital [1][2]. Ines likes long walks by the sea. You keep 30 bee hives [3].
    You keep three bee hives on your roof [3]."""
    joined, told = kept(brain, answer, evidence)
    assert (joined.title, joined.origin, joined.standing) == (f"{JOINED}.", "extractor", "unreviewed")
    assert (set(joined.sources), joined.scope) == ({evidence[0].id, evidence[1].id}, "family")
    assert (told.title, told.sources) == ("The user keeps three bee hives on the user's roof.", (evidence[2].id,))
    assert [each.id for each in kept(brain, answer, evidence)] == [joined.id, told.id]


def test_a_finding_neither_vouches_for_its_sources_nor_stands_in_for_them(brain, evidence):
    sources = [hit.id for hit in evidence[:2]]
    before = [(brain.get(id), brain.profile(id).confidence) for id in sources]
    (finding,) = kept(brain, f"{JOINED} [1, 2].", evidence)
    assert [(brain.get(id), brain.profile(id).confidence) for id in sources] == before

    def researched():
        return {hit.id for hit in brain.research(QUESTION, scope="family").evidence}

    assert finding.id in [hit.id for hit in brain.recall(QUESTION, scope="family").hits]
    assert researched() == {hit.id for hit in evidence}
    brain.forget(sources[1])
    assert researched() == {sources[0], evidence[2].id}
