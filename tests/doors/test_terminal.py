import os
import pty

import pytest
from helpers import repository, run, run_json, transcript

from cingulum import Turn


@pytest.mark.slow
def test_a_days_commands(tmp_path):
    assert "Your brain is in" in run("init").stdout
    saved = run_json("remember", "Money is stored as integer cents", "--body", "Floats lost a cent")
    assert "meaning +" in run("recall", "how", "do", "we", "represent", "prices?", "--explain").stdout
    run("forget", saved["id"][:9])
    assert run_json("list") == []
    assert "Undid forget" in run("undo").stdout
    assert [each["action"] for each in run_json("show", saved["id"])["history"]] == ["remember", "forget", "undo"]
    assert run_json("export", tmp_path / "out") == {"memories": 1, "turns": 0}
    assert run_json("reindex")["awaiting_vectors"] == 0
    assert run_json("erase", saved["id"], "--yes")["ids"] == [saved["id"]]
    assert run_json("status")["memories"] == 0


@pytest.mark.slow
def test_inside_a_repository_the_scope_is_that_project(tmp_path):
    shop, blog = repository(tmp_path / "shop"), repository(tmp_path / "blog")
    done = run("import", transcript(tmp_path / "a.jsonl", "talk-1", shop, ["Carts expire after a day", "Noted."]))
    assert "2 turns in 1 session" in done.stdout and "word for word" in done.stdout
    assert "Carts expire" in run("recall", "carts", cwd=shop).stdout
    assert "Carts expire" not in run("recall", "carts", cwd=blog).stdout
    assert "in shop" in run("recall", "carts", "--all-scopes", cwd=blog).stdout
    assert "Noted." in run("show", "talk-1").stdout
    assert [path.name for path in shop.iterdir()] == [".git"]


@pytest.mark.slow
def test_only_a_terminal_makes_a_person():
    ours, theirs = pty.openpty()
    typed = run_json("remember", "Typed by hand", stdin=theirs)
    os.close(ours), os.close(theirs)
    scripted = run_json("remember", "Run by a script")
    origins = {each["id"]: (each["origin"], each["standing"]) for each in run_json("list")}
    assert origins == {typed["id"]: ("person", "verified"), scripted["id"]: ("agent", "unreviewed")}


def test_output_is_little_more_than_the_content(brain):
    """Field report: five results with 280 characters of content took 3,000."""
    topics = ("billing", "search", "mobile", "payroll", "reports")
    facts = [f"The {name} service is deployed by its own team at {hour}:00" for hour, name in enumerate(topics)]
    for fact in facts:
        brain.remember(fact)
    output = run("recall", "who deploys each service").stdout
    assert all(fact in output for fact in facts)
    assert len(output) < 2 * sum(map(len, facts))


def test_stored_text_cannot_drive_the_terminal_and_any_console_takes_it(brain):
    brain.record("s", [Turn("user", "用户 \x1b[2J\x9b31m wiped")])
    output = run("recall", "wiped", env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout
    assert "用户" in output and "\x1b" not in output and "\x9b" not in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["remember", ""], "empty"),
        (["remember", "Fact", "--kind", "opinion"], "--kind"),
        (["remember", "Fact", "--at", "soon"], "--at"),
        (["recall"], "QUERY"),
        (["show", "nothing"], "nothing"),
        (["import", "absent.json"], "absent.json"),
        (["erase", "anything"], "--yes"),
        (["undo"], "nothing"),
        (["frobnicate"], "frobnicate"),
        (["--brain", __file__, "status"], "is a file"),
    ],
)
def test_bad_input_gets_one_line_and_a_failing_exit(arguments, cause):
    done = run(*arguments)
    assert done.returncode != 0 and done.stdout == ""
    assert len(done.stderr.splitlines()) == 1 and cause in done.stderr


def test_a_damaged_record_is_an_error_and_never_an_empty_answer(folder):
    folder.mkdir()
    (folder / "brain.db").write_bytes(b"junk" * 2000)
    done = run("recall", "anything")
    assert done.returncode == 1 and "brain.db" in done.stderr and len(done.stderr.splitlines()) == 1
