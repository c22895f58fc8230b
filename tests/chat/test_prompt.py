import re

import pytest
from scripted import Call, Say

from cingulum.chat.prompt import VOICE_CHECK
from cingulum.toolbox.guidance import GUIDANCE


def test_an_edit_to_the_identity_or_the_core_shows_in_the_very_next_reply(talk, scripted, folder):
    scripted.otherwise = "Aye."
    _, chat = talk()
    (folder / "identity.md").write_text("You are Moss, a pirate.")
    chat.send("Hello there, how is it going")
    (folder / "identity.md").write_text("You are Fern, a librarian.")
    (folder / "core").mkdir(exist_ok=True)
    (folder / "core" / "home.md").write_text("The user lives in Ghent.")
    chat.send("And now")
    first, second = scripted.requests
    assert first.system.startswith("You are Moss, a pirate.")
    assert "Fern" in second.system and "Ghent" in second.system and "Moss" not in second.text
    assert second.text.count("Ghent") == 1


def test_an_identity_that_cannot_be_read_is_reported_and_the_last_one_stands(talk, scripted, folder):
    scripted.otherwise = "Aye."
    _, chat = talk()
    (folder / "identity.md").write_text("You are Moss.")
    chat.send("Hello")
    (folder / "identity.md").write_text("x" * 9_000_000)
    assert "identity.md" in chat.send("Hello again").notices[0]
    assert scripted.requests[-1].system.startswith("You are Moss.")


@pytest.mark.slow
@pytest.mark.parametrize("api", ["model", "anthropic"])
def test_the_stable_block_and_the_history_are_the_same_bytes_in_the_next_turn(talk, scripted, api):
    brain, chat = talk(api=api)
    brain.remember("The user is allergic to peanuts")
    scripted.say(Say(Call("remember", title="The user cooks on Sundays"), thinking="hm"), "Noted.", "Skip it.", "Bye.")
    chat.send("I cook on Sundays")
    reply = chat.send("Is a peanut sauce a good idea for me")
    chat.send("Prove that there are infinitely many primes", mode="think")
    *_, first, second, third = scripted.requests
    assert first.system == second.system == third.system and first.body["tools"] == third.body["tools"]
    assert third.messages[: len(second.messages)] == second.messages
    assert second.messages[: len(first.messages)] == first.messages
    assert re.search(r"It is \w+day .*peanuts.*</cingulum>\s+Is a peanut", second.messages[-1][1], re.DOTALL)
    assert "peanuts" not in second.system and reply.usage.cached and "peanuts" in reply.memories[0].text
    if api == "anthropic":
        assert "cache_control" in second.body["system"][-1] and "signature" not in str(second.body["messages"])


def test_the_capabilities_are_the_tools_that_the_model_is_given(talk, scripted):
    def weather(city: str) -> str:
        """Today's weather in a city. It is never wrong."""

    scripted.otherwise = "Plenty."
    talk(tools=[weather])[1].send("What can you do?")
    talk("model.tools = false", tools=[weather])[1].send("What can you do?")
    able, unable = scripted.requests
    assert re.findall(r"^- (\w+): ", able.system, re.MULTILINE) == able.tools
    assert able.tools[:4] == ["remember", "recall", "read", "forget"] and able.tools[-1] == "weather"
    assert "- weather: Today's weather in a city.\n" in able.system and GUIDANCE in able.system
    assert not unable.tools and "You have no tools." in unable.system and "weather" not in unable.system


def test_the_voice_is_checked_only_deep_in_a_session_and_after_it_is_resumed(talk, scripted):
    scripted.otherwise = "Yes."
    _, chat = talk("chat.voice_after = 3")
    for number in range(5):
        chat.send(f"Say something about the number {number}")
    session = chat.session
    chat.switch()
    chat.send("Hello")
    chat.switch(session)
    chat.send("Hello")
    checked = [VOICE_CHECK in each.messages[-1][1] for each in scripted.requests]
    assert checked == [False, False, False, True, True, False, True]
    assert not any(VOICE_CHECK in each.system for each in scripted.requests)
