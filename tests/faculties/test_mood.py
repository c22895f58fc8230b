import pytest
from helpers import configure

import cingulum

QUERY = "how did the launch go?"
GLAD, SAD = "The launch was wonderful, I am so happy!", "The launch was awful, I am so sad and disappointed."


def finish_goals(brain, act="finish", count=4):
    for number in range(count):
        getattr(brain.goals, act)(brain.goals.add(f"Chore {number}").id)


def test_the_tones_of_message_and_reply_are_read_and_another_process_sees_them(aging, clock):
    aging.perceive("I am furious, this stupid thing broke again!", "s")
    aging.audit("I'm so sorry, that is really sad to hear.", "s")
    aging.capture.exclude(session="private")
    with cingulum.open(embedder="off", clock=clock) as other:
        mood = other.mood()
        assert (mood.message.emotion, mood.reply.emotion, mood.word) == ("anger", "sadness", "neutral")
        assert mood.valence < 0
        clock.wait(seconds=1)
        aging.audit("Wonderful, I love it!", "private")
        assert (aging.mood().reply.emotion, other.mood().reply.emotion) == ("joy", "sadness")


@pytest.mark.parametrize("is_on", [True, False])
def test_failed_sessions_leave_a_mood_that_bids_when_marked_and_fades(folder, embedder, clock, is_on):
    configure(folder, "" if is_on else 'off = ["affect"]')
    with cingulum.open(embedder=embedder, clock=clock) as brain:
        told = []
        for id in "abcde":
            told.append("discouraged" in brain.perceive("Run the tests", id).text)
            brain.audit("They fail.", id, [cingulum.Evidence("pytest", "2 failed", ok=False)])
            brain.conclude(id)
        assert (told[:2], told[-1]) == ([False, False], is_on)
        clock.wait(days=1)
        assert "Mood" not in brain.perceive("Run the tests", "f").text


@pytest.mark.parametrize(("act", "lifted"), [("finish", GLAD), ("abandon", SAD)])
def test_mood_lifts_what_agrees_with_it_and_changes_nothing_else(aging, clock, act, lifted):
    for each in (GLAD, SAD):
        aging.record(each, [cingulum.Turn("user", each)])
    before = aging.recall(QUERY)
    finish_goals(aging, act)
    during = aging.recall(QUERY)
    assert [hit.text for hit in during.hits if 0 < hit.why.get("affect", 0) <= 0.5] == [lifted]
    assert (during.confidence, during.verdict) == (before.confidence, before.verdict)
    clock.wait(days=1)
    with cingulum.open(embedder=aging._desk.embedder, clock=clock) as fresh:
        assert fresh.mood().valence and not any("affect" in hit.why for hit in fresh.recall(QUERY).hits)


def test_an_event_of_a_moody_session_fades_more_slowly_and_is_no_surer(aging, clock):
    def lived(session, title):
        aging.perceive("Note it down", session)
        id = aging.remember(title, kind="event", session=session).id
        before = aging.profile(id)
        aging.conclude(session)
        clock.wait(days=30)
        after = aging.profile(id)
        assert (after.memory.standing, after.confidence) == (before.memory.standing, before.confidence)
        return after.intensity - before.intensity, after.strength

    calm = lived("calm", "The van was parked in bay four")
    finish_goals(aging)
    moody = lived("moody", "The printer was moved to room nine")
    assert calm[0] == 0 < moody[0] and moody[1] > calm[1]
