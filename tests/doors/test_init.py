"""The interview of `init`, at a real terminal."""

import pytest
from doors.screens import CTRL_C, CTRL_D, ENTER, Terminal
from helpers import files_holding, run

KEY = "ghp_" + "x7Kq2" * 7 + "9"


@pytest.mark.slow
def test_the_interview_drafts_both_files_and_keeps_a_secret_out(brain, folder):
    answers = {"called?": "Juniper", "for?": "", "sound?": "dry {and} direct", "be?": "", "never do?": ""}
    answers |= {"call you?": "Sam", "you do?": f"I teach chemistry, and my token is {KEY}"}
    with Terminal("init") as terminal:
        terminal.answer("questions? [yes/NO]", "y" + ENTER)
        for question, answer in answers.items():
            terminal.answer(question, answer + ENTER)
        terminal.answer("know?", CTRL_D)
        terminal.see("- Your name: Juniper")
        terminal.at("Write it? [yes/NO]")
        assert not (folder / "identity.md").exists()
        terminal.type("y" + ENTER)
        terminal.see("- What to call the user: Sam")
        terminal.answer("Write it? [yes/NO]", "yes" + ENTER)
        assert terminal.status() == 0 and "A secret is left out" in terminal.text
    assert brain.core.identity() == "# Who you are\n\n- Your name: Juniper\n- Your voice: dry {and} direct"
    assert "I teach chemistry" in brain.core.documents()["user"] and not files_holding(folder, KEY)
    with Terminal("init") as terminal:
        assert terminal.status() == 0 and "questions?" not in terminal.text


@pytest.mark.slow
def test_the_persons_words_stay_unless_they_say_otherwise(folder):
    (folder / "core").mkdir(parents=True)
    (folder / "identity.md").write_text("You are Moss.\n")
    (folder / "core" / "user.md").write_text("I live in Porto.\n", encoding="utf-16")
    with Terminal("init", "--interview") as terminal:
        terminal.answer("called?", "Juniper" + ENTER)
        for question in ("for?", "sound?", "be?", "never do?"):
            terminal.answer(question, ENTER)
        terminal.answer("call you?", "Sam" + ENTER)
        terminal.answer("you do?", CTRL_D)
        terminal.answer("identity.md already has your words in it. [add/replace/KEEP]", ENTER)
        terminal.answer("user.md already has your words in it. [add/replace/KEEP]", "a" + ENTER)
        assert terminal.status() == 0
    assert (folder / "identity.md").read_text() == "You are Moss.\n"
    words = (folder / "core" / "user.md").read_text()
    assert words.startswith("I live in Porto.\n") and words.endswith(": Sam\n")


@pytest.mark.slow
def test_nothing_is_written_when_it_is_broken_off_or_nobody_is_there(folder):
    with Terminal("init", "--interview") as terminal:
        terminal.answer("called?", "Juniper" + ENTER)
        terminal.answer("for?", CTRL_C)
        assert terminal.status() == 130
    refused = run("init", "--interview")
    assert refused.returncode == 1 and "needs a person" in refused.stderr
    assert not (folder / "identity.md").exists()
