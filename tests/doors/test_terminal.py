import json
import os
import pty
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from helpers import repository, run, run_json, transcript

import cingulum
from cingulum import Turn
from cingulum.cli import app
from cingulum.cli.talk import slash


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


def here(*arguments, typed=None):
    return CliRunner().invoke(app, list(map(str, arguments)), typed, catch_exceptions=False)


@pytest.mark.parametrize(
    "command",
    [
        "recall tea",
        "list",
        "status",
        "export out",
        "backup",
        "goals",
        "remind",
        "capture --off --scope shop",
        "erase anything --yes",
        "chat --list",
        "doctor",
        "ui --no-browser",
        "tokens list",
        "owners list",
    ],
)
def test_a_mistyped_brain_is_an_error_and_is_not_made(command, tmp_path):
    (tmp_path / "notes.txt").touch()
    for place in (tmp_path / "typo", tmp_path):
        with pytest.raises(cingulum.InvalidInput, match="no brain in"):
            here("--brain", place, *command.split())
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_command_that_adds_something_says_when_it_makes_the_brain(tmp_path, monkeypatch):
    monkeypatch.setenv("CINGULUM_EMBEDDER", "off")
    place = "--brain", tmp_path / "new"
    assert "new brain" in here("remember", "Tea is free", *place).stderr
    assert "new brain" not in here("remember", "Parking costs a euro", *place).stderr
    assert "Tea is free" in here("list", *place).stdout


def test_an_address_of_an_unknown_sort_never_becomes_a_folder(monkeypatch):
    monkeypatch.setenv("CINGULUM_HOME", "mysql://ada:hunter2@127.0.0.1/brain")
    with pytest.raises(cingulum.InvalidInput, match="mysql:// addresses"):
        cingulum.open(embedder="off")
    assert not any(Path.cwd().iterdir())


def test_erase_names_what_its_second_round_could_not_reach(brain, monkeypatch):
    (said,) = brain.record("s", [Turn("user", "The safe is behind the clock")])
    kept = brain.remember("The safe is behind the clock", sources=[said])
    monkeypatch.setattr(cingulum.Brain, "_purge_files", lambda _, ids: ["a locked file"] * (said in ids))
    assert "a locked file" in here("erase", kept.id, "--yes", "--with-turns").stdout


def test_approval_shows_the_files_apart_from_its_json(brain, folder, monkeypatch):
    brain.skills.write("tidy", "Tidy the build folder.", steps=[("Tidy.", "sh tidy.sh")], check=("", "true"))
    (folder / "skills/tidy/tidy.sh").write_text("rm -r build\n")
    monkeypatch.setattr("cingulum.cli.common.origin", lambda: "person")
    done = here("skills", "approve", "tidy", "--json", typed="y\n")
    assert "rm -r build" in done.stderr and json.loads(done.stdout)["approved"]


def test_a_scope_before_install_is_honoured(brain, tmp_path):
    (tmp_path / "SKILL.md").write_text("---\nname: weather\ndescription: Forecasts.\n---\nAsk the station.\n")
    here("skills", "--scope", "shop", "install", tmp_path)
    assert [each.scope for each in brain.skills.list(scope="*") if each.name == "weather"] == ["shop"]


def test_undo_in_a_chat_takes_back_what_is_no_memory(brain):
    brain.goals.add("Ship it")
    lines = []
    slash.obeyed(SimpleNamespace(brain=brain, screen=SimpleNamespace(aside=lines.append)), "/undo")
    assert lines[0].startswith("Undid set goal") and not brain.goals.list()
