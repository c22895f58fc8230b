import pytest
from helpers import configure, ids, run_json

import cingulum
from cingulum.mind import insight
from cingulum.mind.insight import wording
from cingulum.toolbox import think

QUESTION = "Why did the invoices, the thumbnails and the newsletter stop last Tuesday in this project?"
END = "Quill and Darkroom sit on the box under the stairs"


def plant(brain, **options):
    brain.remember("Invoices are rendered by Quill")
    brain.remember("Thumbnails come out of Darkroom")
    newsletter = brain.remember("The newsletter leaves at dawn").id
    for aside in ("Invoices are numbered by Ana", "Thumbnails look blurry to Bo", "Cy proofreads the newsletter"):
        brain.remember(aside)
    end = brain.remember(END, **options).id
    if not options:
        brain.link(newsletter, "requires", end)
    return end


def test_three_cues_meet_where_recall_does_not_look_through_each_door(brain):
    end = plant(brain)
    assert end not in ids(brain.recall(QUESTION, 3))
    found = brain.insight(QUESTION)
    assert found.memories[0].hit.id == end and {"last Tuesday", "project"} <= set(found.dropped)
    paths = {path.cue.split()[0]: list(path.by) for path in found.memories[0].paths}
    assert paths == {"invoices": ["Quill"], "thumbnails": ["Darkroom"], "newsletter": [""]}
    assert END in think.tool(brain, lambda: "s")("insight", QUESTION)
    assert run_json("insight", QUESTION)["memories"][0]["hit"]["id"] == end


@pytest.mark.parametrize("off", [False, True])
def test_it_is_offered_unasked_when_recall_stalls(folder, embedder, off):
    configure(folder, 'off = ["insight"]' * off)
    with cingulum.open(embedder=embedder) as brain:
        plant(brain)
        assert wording.HEADING not in brain.perceive("What renders the invoices?", "other").text
        assert (END in brain.perceive(QUESTION, "s").text.partition(wording.HEADING)[2]) != off


@pytest.mark.parametrize("forgotten", [False, True])
def test_a_large_brain_offers_it_with_the_next_message(brain, monkeypatch, forgotten):
    monkeypatch.setattr(insight, "AT_ONCE_ITEMS", 0)
    end = plant(brain)
    assert END not in brain.perceive(QUESTION, "s").text
    brain.audit("I am not sure.", "s", [])
    if forgotten:
        brain.forget(end)
    assert (END in brain.perceive("Please look again", "s").text) != forgotten


def test_by_words_alone_it_finds_a_word_and_never_crosses_the_scope_wall():
    with cingulum.open(embedder="off") as brain:
        end = plant(brain, scope="home")
        assert brain.insight(QUESTION, scope="home").memories[0].hit.id == end
        assert not brain.insight(QUESTION, scope="work").memories
        for each in ("moon light", "moon rock", "traffic light", "traffic jam", "light bulb", "tulip bulb"):
            brain.remember(each)
        assert brain.insight("moon traffic bulb").words[0].text == "light"
        with pytest.raises(cingulum.Error):
            brain.insight("moon", 0)
