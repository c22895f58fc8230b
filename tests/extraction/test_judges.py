import threading

import pytest
from scripted import Hang

from cingulum.turn import usefulness

CHANGE = "The user lives in Lyon", "The user has moved into a flat in Oslo"
ADDITION = "The user drives a Volvo", "The user drives a Fiat"


def doubted(brain, clock, older, newer, origin="agent"):
    first = brain.remember(older, origin=origin)
    clock.wait(days=1)
    second = brain.remember(newer)
    assert [case.other.id for case in brain.review.queue() if case.what == "change"] == [first.id]
    return first.id, second.id


def test_a_replacement_that_local_signs_bear_out_is_made_once_and_can_be_undone(judged, scripted, clock):
    older, newer = doubted(judged, clock, *CHANGE)
    scripted.otherwise = {"verdict": "replaced"}
    assert judged.sleep(dry_run=True).judged == 0
    night = judged.sleep()
    assert night.replaced == {older: newer} and judged.get(older).state == "outdated"
    judged.undo(night.operation)
    judged.sleep()
    assert judged.get(older).state == "current" and len(scripted.requests) == 1


@pytest.mark.parametrize(
    ("pair", "origin", "verdict"),
    [(ADDITION, "agent", "replaced"), (CHANGE, "person", "replaced"), (CHANGE, "agent", "both_true")],
)
def test_the_models_word_alone_retires_nothing(judged, scripted, clock, pair, origin, verdict):
    older, _ = doubted(judged, clock, *pair, origin)
    scripted.say({"verdict": verdict})
    assert judged.sleep().judged == 1 and judged.get(older).state == "current"
    assert "change" in [case.what for case in judged.review.queue()]


def test_a_failed_judgement_is_reported_and_a_chat_model_is_never_asked(reader, judged, scripted, clock):
    doubted(reader, clock, *CHANGE)
    assert reader.sleep().judged == 0 and scripted.requests == []
    assert "not judged" in " ".join(judged.sleep().left)


@pytest.fixture
def unsure(monkeypatch):
    """The bars are out of reach, so that the local judge abstains."""
    monkeypatch.setattr(usefulness, "SURELY_USED", 2)
    monkeypatch.setattr(usefulness, "SURELY_IGNORED", -1)


def answer(brain, session="talk"):
    saved = brain.remember("The staging database listens on port 6543")
    assert brain.perceive("Which port does the staging database listen on?", session).hits
    brain.audit("Connect to 6543.", session)
    return saved.id


def judges():
    return [each for each in threading.enumerate() if each.name == "cingulum-usefulness"]


@pytest.mark.usefixtures("unsure")
@pytest.mark.parametrize(
    ("used", "quote", "counts"), [(True, "6543", (1, 0)), (True, "invented words", (0, 0)), (False, "", (0, 1))]
)
def test_the_model_settles_an_unsure_use_if_it_can_point_at_it(judged, scripted, used, quote, counts):
    scripted.say({"calls": [{"memory": 1, "used": used, "quote": quote}, {"memory": 7, "used": True, "quote": "to"}]})
    id = answer(judged)
    for each in judges():
        each.join()
    profile = judged.profile(id)
    assert (profile.helped, profile.ignored) == counts and len(scripted.requests) == 1


@pytest.mark.usefixtures("unsure")
def test_the_audit_does_not_wait_and_private_talk_is_not_sent(reader, judged, scripted):
    answer(reader, "chat")
    judged.capture.exclude(session="private")
    answer(judged, "private")
    assert judges() == scripted.requests == []
    scripted.say(Hang())
    answer(judged)
    assert scripted.hanging.wait(30) and judges()
