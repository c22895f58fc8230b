"""`chat` and `ask`, at a real terminal and through pipes, with a scripted model."""

import json
import signal

import pytest
from doors.screens import ALT_ENTER, CTRL_C, CTRL_D, ENTER, TAB, UP, Terminal, pasted
from helpers import configure, files_holding, run, run_json
from scripted import Call, Hang, Say, Status


@pytest.fixture(autouse=True)
def _extract_only_at_the_end(folder):
    """The extractor would take the script's steps."""
    configure(folder, "[extract]\nevery = 0\n")


def shelved(brain):
    (session,) = brain.sessions()
    return [(turn.speaker, turn.text) for turn in brain.read(session.id).turns if turn.text]


@pytest.mark.slow
def test_a_person_talks_types_lines_uses_commands_and_is_asked_before_a_forget(brain, scripted):
    dog = brain.remember("The user's dog is called Biscuit")
    scripted.say(
        Say("She is **Biscuit**.\x1b]0;title\x07", thinking="The notes name her."),
        Status(400, "out of order"),
        "Three lines.",
        *(Call("forget", id=dog.id), "Left alone.", Call("forget", id=dog.id), "Gone."),
    )
    with Terminal("chat", "--model", scripted.model) as terminal:
        terminal.see("This conversation is kept")
        terminal.say("What is my dog called?", see="She is Biscuit.")
        assert all(each in terminal.text for each in ("mode: ", f"memory: {dog.id[:9]}", "thinking: The notes"))
        assert b"\x1b]" not in terminal.raw
        terminal.say(f"/etc/hosts{ALT_ENTER}{pasted('two' + ENTER + 'three')}", see="out of order")
        terminal.say("/retry", see="Three lines.")
        assert scripted.requests[-1].messages[-1][1].endswith("/etc/hosts\ntwo\nthree")
        terminal.say("/help", see="Take back the last change")
        terminal.say("/usage", see="with background work")
        terminal.say("/remembr", see="Did you mean /remember?")
        terminal.answer("›", "/reme")
        terminal.see("Keep a fact")
        terminal.type(TAB)
        terminal.answer("/remember", " Tea is free" + ENTER)
        terminal.see("Stored")
        assert [(each.title, each.origin) for each in brain.memories(limit=1)] == [("Tea is free", "person")]
        terminal.say("/mode agent", see="agent ›")
        # A "y" typed ahead is the start of the next message, and no answer.
        terminal.answer("agent ›", f"Forget my dog{ENTER}y{ENTER}")
        terminal.answer("[yes/NO]", ENTER)
        terminal.see("Left alone.")
        assert brain.get(dog.id).state == "current"
        terminal.answer("[yes/NO]", "yes" + ENTER)
        terminal.see("Gone.")
        assert brain.get(dog.id).state == "forgotten"
        terminal.say("/undo", see="Undid forget")
        terminal.answer("›", CTRL_D)
        assert terminal.status() == 0 and f"--resume {brain.sessions()[0].id}" in terminal.text
    assert brain.get(dog.id).state == "current"


@pytest.mark.slow
def test_neither_ctrl_c_nor_a_kill_loses_what_was_said(brain, scripted, folder):
    scripted.say(Hang("Once upon a time"), "Carrying on.", Hang("And then"), "The end.")
    with Terminal("chat", "--model", scripted.model) as terminal:
        terminal.say("Tell a story about a walrus", see="Once upon a time")
        terminal.type("typed meanwhile" + CTRL_C)
        terminal.answer("› typed meanwhile", CTRL_C)
        terminal.see("Set aside")
        assert scripted.hung_up.wait(30) and terminal.text.count("Once upon a time") == 1
        terminal.answer("›", UP)
        terminal.answer("› typed meanwhile", ENTER)
        terminal.see("Carrying on.")
        terminal.say("More, please", see="And then")
        terminal.until(lambda: shelved(brain)[-1] == ("user", "More, please"), "the message on the shelf")
        terminal.process.kill()
    assert [text for _, text in shelved(brain)] == [
        *("Tell a story about a walrus", "Once upon a time", "typed meanwhile", "Carrying on.", "More, please")
    ]
    with Terminal("chat", "--resume", "--model", scripted.model) as terminal:
        terminal.see("Carrying on.")
        terminal.answer("›", UP)
        terminal.answer("› More, please", ENTER)
        terminal.see("The end.")
        assert ("assistant", "Once upon a time") in scripted.requests[-1].messages
        scripted.say(Hang("A last word"))
        terminal.say("Anything else?", see="A last word")
        terminal.process.send_signal(signal.SIGHUP)
        assert terminal.status() == 0
    assert shelved(brain)[-1] == ("assistant", "A last word")
    (listed,) = run_json("chat", "--list")
    assert listed["title"] == "Tell a story about a walrus"
    brain.erase(listed["id"])
    assert not files_holding(folder.parent, "walrus")


@pytest.mark.slow
def test_with_no_terminal_each_line_is_a_message_and_nothing_is_forgotten(brain, scripted):
    tea = brain.remember("Tea is free")
    scripted.say("Hello.", Status(400, "out of order"), Call("forget", id=tea.id), "I cannot.")
    done = run("chat", "--json", "--model", scripted.model, input="Hi\n\nStill there?\nForget the tea\n", stdin=None)
    first, failed, last = map(json.loads, done.stdout.splitlines())
    assert (first["text"], last["text"], done.returncode) == ("Hello.", "I cannot.", 1)
    assert "out of order" in failed["error"] and "is kept" in done.stderr
    assert brain.get(tea.id).state == "current" and first["session"] == brain.sessions()[0].id


@pytest.mark.slow
def test_ask_cites_its_sources_and_with_no_model_lists_the_evidence(brain, scripted):
    cents = brain.remember("Money is stored as integer cents")
    scripted.say("As integer cents [1][7].")
    done = run("ask", "How is money stored?", "--model", scripted.model)
    assert done.stdout.startswith(f"As integer cents [1].\n\n[1] {cents.id[:9]} [") and "[7]" in done.stderr
    done = run("ask", "How is money stored?")
    assert "no language model" in done.stderr and f"[1] {cents.id[:9]}" in done.stdout
    assert not brain.sessions()
