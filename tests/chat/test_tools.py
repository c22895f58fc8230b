import re

import pytest
from scripted import Call

import cingulum
from cingulum.toolbox.memory import MemoryTools


def results(scripted):
    return [text for role, text in scripted.requests[-1].messages if role == "tool"]


def test_the_model_keeps_a_fact_as_an_agent_and_its_recalls_stay_off_the_shelf(talk, scripted):
    brain, chat = talk(mode="agent")
    kept = brain.remember("The boiler code is in the blue folder").id
    scripted.say(Call("remember", title="The user's dog is called Biscuit"), Call("recall", query="boiler"), "Noted.")
    reply = chat.send("My dog is called Biscuit")
    chat.close(wait=False)
    memory = brain.memories()[0]
    assert (memory.origin, memory.standing, memory.session) == ("agent", "unreviewed", chat.session)
    assert "blue folder" in results(scripted)[1] and kept in [hit.id for hit in reply.memories]
    turns = brain.read(chat.session).turns
    assert [call.name for turn in turns for call in turn.tool_calls] == ["remember", "recall"]
    assert "blue folder" not in str(turns)


@pytest.mark.parametrize(("answer", "state"), [(True, "forgotten"), (False, "current"), (None, "current")])
def test_forget_needs_the_users_yes(talk, scripted, answer, state):
    asked = []
    brain, chat = talk(confirm=None if answer is None else lambda question: asked.append(question) or answer)
    id = brain.remember("The wiki is read-only").id
    scripted.say(Call("forget", id=id, confirm=True), Call("forget", id=id), "So be it.")
    chat.send("Forget that about the wiki")
    assert brain.get(id).state == state
    assert asked == ([] if answer is None else ['Forget "The wiki is read-only"?'])


def test_a_developers_tool_is_checked_and_its_failures_go_to_the_model(talk, scripted):
    def divide(top: int, bottom: int) -> dict:
        """Divide two numbers."""
        return {"quotient": top / bottom}

    calls = [
        Call("divide", top="x", bottom=1),
        Call("divide", top=1, bottom=0),
        Call("shell"),
        Call("divide", top=6, bottom=3),
    ]
    scripted.say(*calls, "Two.")
    assert talk(tools=[divide])[1].send("Six by three").text == "Two."
    invalid, raised, unknown, good = results(scripted)
    assert "top: " in invalid and "ZeroDivisionError" in raised and "no tool shell" in unknown
    assert good == '{"quotient": 2.0}'


def test_a_tool_that_cannot_be_offered_is_refused(talk):
    def recall(query: str):
        """Another."""

    def silent(query: str): ...

    for tool, why in ((recall, "already"), (silent, "docstring"), (lambda: 1, "name"), ("print", "function")):
        with pytest.raises(cingulum.InvalidInput, match=why):
            talk(tools=[tool])


def test_a_large_result_is_set_aside_and_can_be_read(talk, scripted):
    def logs() -> str:
        """The server's log."""
        return "\n".join("disk sdb failed" if number == 70 else f"line {number} is quiet" for number in range(600))

    def read_on(request):
        id, start = re.search(r"Read (\S+) with start=(\d+)", request.text).groups()
        return Call("read", id=id, start=int(start), skip=1000)

    scripted.say(Call("logs"), read_on, "The disk.")
    talk("chat.window = 2500", tools=[logs])[1].send("Look at the log")
    cut, page = results(scripted)
    assert "sdb" not in cut and len(cut) < 1700 and "sdb" in page


def test_a_call_that_memory_warns_of_is_held_back_once(talk, scripted):
    ran = []

    def shell(command: str) -> str:
        """Run a command."""
        ran.append(len(scripted.requests))
        return "pushed"

    brain, chat = talk(tools=[shell])
    brain.remember("Never force-push to main")
    scripted.say(*[Call("shell", command="git push --force origin main")] * 2, "Done.")
    chat.send("Publish it")
    assert "Never force-push to main" in results(scripted)[0] and ran == [2]


def test_forgetting_a_memory_offers_the_turns_that_say_it(talk, scripted):
    brain, chat = talk(confirm=lambda question: True)
    said, other = brain.record(
        "old", [cingulum.Turn("user", "My ex is called Dorian"), cingulum.Turn("user", "It rains")]
    )
    scripted.say(Call("forget", id=brain.remember("The user's ex is called Dorian").id), "Gone.")
    chat.send("Forget my ex")
    assert brain.gone([said, other]) == [said]


def test_the_pages_of_a_long_turn_lose_nothing_between_them(brain):
    words = "".join(f"{number}," for number in range(400))
    (id,) = brain.record("long", [cingulum.Turn("user", words)])
    tools, options, parts = MemoryTools(brain, lambda: "s", page_characters=500), {}, []
    while True:
        text, _, more = tools.read(id, **options).partition("\n")[2].partition("\nMore: ")
        parts.append(text)
        if not (options := {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", more)}):
            break
    assert len(parts) > 2 and "".join(parts).endswith(words)


def test_the_recall_tool_reads_dates_by_the_brains_clock(aging, clock):
    aging.remember("The boiler was serviced")
    clock.wait(days=1)
    assert "boiler" in MemoryTools(aging, lambda: "s").recall("Was the boiler serviced?", since="yesterday")
