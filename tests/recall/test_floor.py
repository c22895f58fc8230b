"""A floor under the quality of recall, on the two brains of the everyday set that the weights were not fitted on."""

from statistics import mean

import pytest

import cingulum
from benchmarks import brains, datasets, splits


@pytest.mark.slow
@pytest.mark.parametrize(("embedding", "floor"), [(True, 0.88), (False, 0.5)])
def test_recall_stays_above_its_floor(tmp_path, embedder, embedding, floor):
    chosen = embedder if embedding else "off"
    found, abstains = [], {True: [], False: []}
    for history in datasets.everyday():
        if history.name in splits.FITTED_ON["everyday"]:
            continue
        tags = brains.build(history, tmp_path / history.name, chosen)
        with cingulum.open(tmp_path / history.name, embedder=chosen) as brain:
            for question in history.questions:
                result = brain.recall(question.text, 5, now=question.now)
                abstains[bool(question.evidence)].append(result.verdict == "abstain")
                if question.evidence:
                    found.append(brains.score("everyday", question, [tags[hit.id] for hit in result.hits]))
    assert len(found) == 96 and mean(found) >= floor
    assert mean(abstains[False]) > mean(abstains[True]) + 0.3
