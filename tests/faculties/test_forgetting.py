"""What the faculties drew from a session goes out of sight with it, and comes back with it."""

import pytest

from cingulum import Evidence, Turn


def own(brain):
    return [each for each in brain.skills.list() if each.source == "self"]


def say(brain, session, message):
    text = brain.perceive(message, session).text
    brain.record(session, [Turn("user", message)])
    return text


def test_a_forgotten_session_raises_nothing_even_if_it_goes_on(aging, clock):
    say(aging, "s", "My goal is to ship the billing page")
    say(aging, "s", "Remind me tomorrow to call the plumber")
    aging.audit("Hm.", "s", [Evidence("make zebra", "error: no stripes found", False)])
    assert "stripes" in str(aging.world.predict("make zebra"))
    forgetting = aging.forget("s")
    assert "stripes" not in str(aging.world.predict("make zebra"))
    say(aging, "s", "My goal is to learn the cello")
    clock.wait(days=8)
    told = aging.perceive("what shall we work on", "later").text
    assert "cello" in told and "billing" not in told and "plumber" not in told
    aging.undo(forgetting)
    told = aging.perceive("what shall we work on", "later still").text
    assert "billing" in told and "plumber" in told


@pytest.mark.slow
def test_a_skill_goes_with_the_last_of_its_sessions_and_its_folder_does_not_bring_it_back(brain):
    sessions = ["1", "2", "3"]
    for session in sessions:
        brain.record(session, [Turn("user", "Please get on with it")])
        brain.perceive("Please get on with it", session)
        steps = [f"npm version 1.{session}.0", "npm run build", "npm publish"]
        brain.audit("That is all.", session, [Evidence(each, "ok", True) for each in steps])
        brain.conclude(session)
    (skill,) = own(brain)
    forgettings = [brain.forget(session) for session in sessions]
    brain.sleep()
    assert not own(brain)
    brain.erase(brain.remember("The zebra lives in the garage").id)
    brain.undo(forgettings[0])
    assert [(each.id, each.version) for each in own(brain)] == [(skill.id, skill.version)]
