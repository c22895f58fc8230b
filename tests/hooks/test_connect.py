import asyncio
import json
import os
import shlex
import stat
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from helpers import files_holding, repository, run, run_json, transcript
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters

import cingulum
from cingulum.cli import app
from cingulum.errors import InvalidInput, StorageError
from cingulum.hooks.connect import changes, clients, connections, disk, programs
from cingulum.hooks.connect.json_text import JsonText

KEY = "another-tools-key"
NAMES = [client.name for client in clients.CLIENTS]


@pytest.fixture(autouse=True)
def installation(tmp_path, monkeypatch):
    """Stand-ins that print their arguments, in a folder whose name a shell would misread."""
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        monkeypatch.delenv(name)
    return install(tmp_path / "Zoë O'Neil $x" / "bin", monkeypatch)


def install(folder, monkeypatch):
    for name in ("cingulum", "cingulum-hook"):
        write(folder / name, '#!/bin/sh\nprintf "%s\\n" "$@"\n').chmod(0o755)
    monkeypatch.setattr(sys, "argv", [str(folder / "cingulum")])
    return folder


def write(path, text):
    path = Path.home() / path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def load(path):
    return JsonText((Path.home() / path).read_text("utf-8-sig")).value


def tree(folder=None):
    return {path: path.is_file() and path.read_bytes() for path in (folder or Path.home()).rglob("*")}


def cli(*arguments, answers=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=answers, catch_exceptions=False).output


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr("cingulum.cli.connect.origin", lambda: "person")


@pytest.mark.parametrize("name", NAMES)
def test_connecting_twice_changes_nothing_and_disconnecting_leaves_no_trace(name):
    assert "only against its documents" in cli("connect", name)
    connected = tree()
    assert {(each.client, each.problem) for each in connections()} == {(name, "")}
    assert "already connected" in cli("connect", name)
    assert tree() == connected
    cli("disconnect", name)
    assert tree() == {} and connections() == []


@pytest.mark.parametrize(
    ("name", "file", "count", "start", "end"),
    [
        ("claude-code", ".claude/settings.json", 7, 10, 10),
        ("codex", ".codex/hooks.json", 6, 10, 3),
        ("cursor", ".cursor/hooks.json", 8, 10, 10),
        ("gemini-cli", ".gemini/settings.json", 6, 10_000, 10_000),
    ],
)
def test_hooks_run_through_a_shell_whatever_the_users_name(name, file, count, start, end, folder):
    told = cli("connect", name)
    assert "word for word" in told and "cingulum capture --off" in told and "#private" in told
    events = load(file)["hooks"]
    handlers = {event.lower(): entry if name == "cursor" else entry["hooks"][0] for event, (entry,) in events.items()}
    assert (len(handlers), handlers["sessionstart"]["timeout"], handlers["sessionend"]["timeout"]) == (
        count,
        start,
        end,
    )
    (command,) = {handler["command"] for handler in handlers.values()}
    printed = subprocess.run(command, shell=True, capture_output=True, text=True).stdout
    assert printed.splitlines() == [name.removesuffix("-cli"), "--brain", str(folder)]


def test_each_client_gets_the_server_in_its_own_form(installation, folder, tmp_path):
    for name in NAMES:
        cli("connect", name)
    cli("connect", "vscode", "--project", tmp_path)
    plain = {"command": str(installation / "cingulum"), "args": ["mcp", "--brain", str(folder)]}
    in_workspace = {**plain, "type": "stdio", "args": [*plain["args"], "--project", "${workspaceFolder}"]}
    assert load(".claude.json")["mcpServers"]["cingulum"] == {**plain, "type": "stdio", "alwaysLoad": True}
    assert tomllib.loads(Path(".codex/config.toml").read_text()) == {"mcp_servers": {"cingulum": plain}}
    assert load(".cursor/mcp.json")["mcpServers"]["cingulum"] == in_workspace
    assert load(".cursor/hooks.json")["version"] == 1
    assert load(".gemini/settings.json")["mcpServers"]["cingulum"] == plain
    assert load(clients.places(clients.CLAUDE_DESKTOP, None)[0].path)["mcpServers"]["cingulum"] == plain
    assert load(clients.places(clients.VSCODE, None)[0].path)["servers"]["cingulum"] == {**plain, "type": "stdio"}
    assert load(tmp_path / ".vscode/mcp.json")["servers"]["cingulum"] == in_workspace


def test_windows_commands_suit_the_shell_that_each_client_uses():
    words = [r"C:\Users\Ann O'Neil\cingulum-hook.exe", "x", "--brain", r"C:\Users\Ann O'Neil\$b"]
    meant = [word.replace("\\", "/") for word in words]
    powershell = programs.command_line(words, clients.CODEX, windows=True)
    assert powershell == "& 'C:/Users/Ann O''Neil/cingulum-hook.exe' x --brain 'C:/Users/Ann O''Neil/$b'"
    bash = programs.command_line(words, clients.CLAUDE_CODE, windows=True)
    assert shlex.split(bash) == programs.hook_words(bash) == programs.hook_words(powershell) == meant
    assert programs.command_line([r"C:\a\b.exe", "x"], clients.CODEX, windows=True) == "C:/a/b.exe x"


THEIRS = {
    "hooks": {"SessionStart": [{"matcher": "x", "hooks": [{"command": "echo cingulum-hook"}]}], "AfterAgent": []},
    "mcpServers": {"theirs": {"env": {"TOKEN": KEY}}},
    "token": KEY,
}
FILES = [
    *(("gemini", ".gemini/settings.json", json.dumps(THEIRS, indent=indent)) for indent in (None, 0, 4, "\t")),
    ("gemini", ".gemini/settings.json", "\ufeff" + json.dumps(THEIRS, indent=2).replace("\n", "\r\n") + "\r\n"),
    *(("gemini", ".gemini/settings.json", text) for text in ("", "{}", "{ }\n", "{\n}", "// none", "{/* a */}")),
    ("gemini", ".gemini/settings.json", '{\n  "hooks": {\n    // later\n  },\n  "mcpServers": {}  \n}'),
    ("claude-code", ".claude.json", f'{{\n  "n": 1.50,\n  "name": "\\u00e9",\n  "token": "{KEY}"\n}}'),
    ("cursor", ".cursor/mcp.json", f'{{\n  "mcpServers": {{\n    "a": "{KEY}", // mine\n    // "b": 1\n  }},\n}}\n'),
    ("cursor", ".cursor/mcp.json", f'{{\n  "url": "http://a/{KEY}" // mine\n}}'),
    ("cursor", ".cursor/hooks.json", '{"hooks": {}}'),
    ("cursor", ".cursor/hooks.json", '{"version": 1, "hooks": {"stop": [{"command": "mine"}]}}'),
    ("codex", ".codex/config.toml", f'# mine\r\n[mcp_servers.a]\r\nkey = "{KEY}"  # why\r\n\r\n[b]\r\nc = 1\r\n'),
    *(("codex", ".codex/config.toml", text) for text in ("", "\n", "a = nan", "[mcp_servers]\n\n\n", "# only\n")),
    ("codex", ".codex/config.toml", f'mcp_servers = {{a = {{key = "{KEY}"}}}}\n'),
    ("codex", ".codex/config.toml", 'mcp_servers.a.command = "b"\n'),
]


@pytest.mark.parametrize(("name", "file", "text"), FILES)
def test_everything_else_is_kept_never_shown_and_comes_back_byte_for_byte(name, file, text):
    path = write(file, text)
    before = tree()
    told = cli("connect", name)
    assert [each.problem for each in connections() if each.path == path] == [""]
    written = path.read_bytes().decode()
    remaining = iter(written)
    assert all(character in remaining for character in text), "connecting only inserts"
    assert "\r\n" not in text or "\n" not in written.replace("\r\n", "")
    backup = path.with_name(path.name + ".before-cingulum")
    assert (backup.read_bytes(), stat.S_IMODE(backup.stat().st_mode)) == (text.encode(), 0o600)
    assert KEY not in told + cli("disconnect", name, "--dry-run", "--json") + cli("disconnect", name)
    assert tree() == before


JSON = st.recursive(
    st.none() | st.integers() | st.text('a/"\\*é\n', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab/", max_size=2), inner, max_size=3),
    max_leaves=8,
)


@settings(deadline=None, database=None)
@given(st.dictionaries(st.text("ab", max_size=2), JSON, min_size=1), JSON, st.sampled_from([None, 0, 3, "\t"]))
def test_removing_is_the_inverse_of_adding(value, added, indent):
    document = JsonText(text := json.dumps(value, indent=indent))
    document.set(("new",), added)
    assert json.loads(document.text) == {**value, "new": added}
    document.remove(("new",))
    assert document.text == text
    for key in list(value):
        document.remove((key,))
        del value[key]
        assert json.loads(document.text) == value


def test_disconnecting_keeps_what_was_added_since():
    cli("connect", "codex")
    config, hooks = Path(".codex/config.toml"), load(".codex/hooks.json")
    write(config, config.read_text() + '\n[mcp_servers.cingulum.env]\nA = "b"\n\n# mine\n[later]\na = 1\n')
    theirs = [{"command": "mine"}, {"command": "cingulum-hook codex && mine"}]
    hooks["hooks"]["Stop"][0]["hooks"] += theirs
    write(".codex/hooks.json", json.dumps(hooks))
    cli("disconnect", "codex")
    assert config.read_text() == "# mine\n[later]\na = 1\n"
    assert load(".codex/hooks.json") == {"hooks": {"Stop": [{"hooks": theirs}]}}


@pytest.mark.parametrize("name", NAMES)
def test_a_program_that_moved_is_reported_and_mended(name, installation, tmp_path, monkeypatch):
    cli("connect", name)
    installation.rename(tmp_path / "gone")
    assert all("has moved" in each.problem and f"cingulum connect {name}" in each.problem for each in connections())
    assert "needs mending" in cli("connect")
    install(tmp_path / "new", monkeypatch)
    cli("connect", name)
    assert {each.problem for each in connections()} == {""}
    assert not files_holding(Path.home(), "Neil")
    cli("disconnect", name)
    assert tree() == {}


def test_an_entry_written_by_hand_keeps_its_own_settings(folder):
    entry = {"command": "cingulum", "args": ["mcp", "--scope", "acme"], "env": {"TOKEN": KEY}}
    write(".claude.json", json.dumps({"mcpServers": {"cingulum": entry}}))
    assert KEY not in cli("connect", "claude-code")
    mended = load(".claude.json")["mcpServers"]["cingulum"]
    assert (mended["env"], mended["args"]) == (entry["env"], ["mcp", "--brain", str(folder), "--scope", "acme"])


def test_disconnecting_an_entry_written_by_hand_keeps_a_backup():
    text = '{"mcpServers": {"cingulum": {"command": "cingulum"}, "b": {}}}'
    write(".claude.json", text)
    assert "before-cingulum" in cli("disconnect", "claude-code")
    assert load(".claude.json") == {"mcpServers": {"b": {}}}
    assert Path(".claude.json.before-cingulum").read_text() == text


@pytest.mark.parametrize(
    ("name", "file", "text", "cause"),
    [
        ("claude-code", ".claude.json", f'{{\n"a": "{KEY}"\n"b": 1}}', "expected a comma or } at line 3"),
        ("claude-code", ".claude.json", '{"a": 1,}', "a comma stands before }"),
        ("claude-code", ".claude.json", '{"a": ', "ends too soon"),
        ("claude-code", ".claude.json", "[]", "one JSON object"),
        ("claude-code", ".claude.json", "[" * 5000, "nested more than 100"),
        ("claude-code", ".claude.json", "{}".encode("utf-16"), "UTF-16"),
        ("claude-code", ".claude.json", b'{"a": "\xe9"}', "not UTF-8"),
        ("claude-code", ".claude.json", '{"mcpServers": {}, "mcpServers": {}}', "twice"),
        ("claude-code", ".claude.json", '{"mcpServers": {"cingulum": {"url": "x"}}}', "runs something else"),
        ("gemini", ".gemini/settings.json", '{"hooks": []}', '"hooks" should be an object'),
        ("cursor", ".cursor/hooks.json", '{"hooks": {"stop": {}}}', '"stop" should be a list'),
        ("codex", ".codex/config.toml", "a = \n", "not valid TOML.*line 1"),
    ],
)
def test_a_malformed_file_is_refused_and_no_file_is_touched(name, file, text, cause):
    path = write(file, text)
    before = tree()
    with pytest.raises(InvalidInput, match=cause) as refusal:
        cli("connect", name)
    assert str(path) in str(refusal.value) and KEY not in str(refusal.value)
    assert tree() == before and connections() == []


def test_a_connection_that_was_damaged_says_how():
    cli("connect", "codex")
    write(".codex/hooks.json", "{")
    Path(".codex/config.toml").unlink()
    assert "not valid JSON" in connections()[0].problem and "server is missing" in connections()[1].problem


def test_links_and_permissions_are_kept(tmp_path):
    real = write(tmp_path / "dotfiles" / "claude.json", "{}")
    real.chmod(0o440)
    Path(".claude.json").symlink_to(real)
    with pytest.raises(InvalidInput, match="read-only"):
        cli("connect", "claude-code")
    real.chmod(0o640)
    cli("connect", "claude-code")
    assert Path(".claude.json").is_symlink() and "mcpServers" in load(real)
    assert stat.S_IMODE(real.stat().st_mode) == 0o640 and list(real.parent.iterdir()) == [real]


def test_if_one_file_changes_underneath_the_other_is_put_back(folder):
    settings_file = write(".claude/settings.json", "{}")
    planned = changes.to_connect(clients.CLAUDE_CODE, None, folder)
    write(".claude.json", '{"saved": true}')
    with pytest.raises(StorageError, match="another program"):
        changes.connect(planned)
    assert settings_file.read_text() == "{}" and load(".claude.json") == {"saved": True}


def test_a_repository_gets_the_settings_and_no_stray_file(tmp_path, monkeypatch, folder):
    project = repository(tmp_path / "shop")
    write(project / ".mcp.json", json.dumps({"token": KEY}))
    monkeypatch.chdir(write(project / "src" / "a.py", "").parent)
    before = tree(project)
    result = json.loads(cli("connect", "--project", "claude-code", "--json"))
    assert set(tree(project)) - set(before) == {project / ".claude", project / ".claude/settings.local.json"}
    assert files_holding(Path.home(), KEY) == [Path(result["files"][1]["backup"])] and not folder.exists()
    assert connections() == [] and len(connections(Path.cwd())) == 2
    assert "not connected for the user" in cli("disconnect", "claude-code")
    cli("disconnect", "claude-code", "--project")
    assert tree(project) == before and tree() == {}


def test_a_backup_stays_out_of_a_repository_of_dotfiles():
    repository(Path.home() / ".gemini")
    (place,) = clients.places(clients.GEMINI, None)
    assert place.path.parent not in disk.backup_path(place).parents


def test_what_is_not_a_project_is_refused(tmp_path):
    for name, project in (("codex", Path.home()), ("codex", tmp_path / "absent"), ("claude-desktop", tmp_path)):
        with pytest.raises(InvalidInput, match="project"):
            cli("connect", name, "--project", project)


def test_the_clients_own_variables_move_its_files(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "a"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "b"))
    cli("connect", "claude-code")
    cli("connect", "codex")
    found = [str(each.path.relative_to(tmp_path)) for each in connections()]
    assert found == ["a/settings.json", "a/.claude.json", "b/hooks.json", "b/config.toml"]


def test_hooks_that_would_run_twice_are_warned_of(tmp_path):
    assert "twice" not in cli("connect", "codex") + cli("connect", "claude-code")
    assert "twice" in cli("connect", "codex", "--project", tmp_path)
    assert "twice" not in cli("connect", "claude-code", "--project", tmp_path)
    assert "twice" in cli("connect", "claude-code", "--project", tmp_path, "--brain", "other")
    assert "twice" in cli("connect", "cursor")


def test_a_dry_run_or_a_no_writes_nothing(terminal):
    assert "+hooks.SessionStart" in cli("connect", "codex", "--dry-run", "--import")
    with pytest.raises(InvalidInput, match="nothing was changed"):
        cli("connect", "codex", answers="n\n")
    assert tree() == {}


def past_conversation():
    path = write(".claude/projects/-shop/s.jsonl", "")
    transcript(path, "s", "/shop", ["Which queue do we use?", "The billing queue."])


def test_history_is_offered_at_a_terminal(terminal):
    past_conversation()
    assert "Imported 2 turns" in cli("connect", "claude-code", answers="y\ny\n")


def test_a_projects_history_is_found_under_the_name_that_claude_code_gives_it():
    def history_of(project):
        return clients.history(clients.CLAUDE_CODE, Path(project))

    short = write(".claude/projects/-my-shop---/s.jsonl", "").parent
    long = write(f".claude/projects/-{'a' * 199}-1x2y3z/s.jsonl", "").parent
    assert history_of("/my_shop/🛒") == [short] and history_of(f"/{'a' * 240}/{'b' * 240}") == [long]
    write(f".claude/projects/-{'a' * 199}-9q8r7s/s.jsonl", "")
    assert history_of(f"/{'a' * 240}") == []


def test_without_a_terminal_history_is_imported_only_when_asked_for(folder):
    past_conversation()
    done = run("connect", "claude-code", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and "--import" in done.stdout and not folder.exists()
    assert run_json("connect", "claude-code", "--import")["imported"][0]["turns"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("opened", [True, False])
def test_the_server_starts_as_written_in_the_editors_workspace(opened, tmp_path):
    project = repository(tmp_path / "shop")
    run_json("connect", "cursor")
    entry = load(".cursor/mcp.json")["mcpServers"]["cingulum"]
    arguments = [word.replace("${workspaceFolder}", str(project)) if opened else word for word in entry["args"]]

    async def remember():
        async with Client(StdioServerParameters(command=entry["command"], args=arguments, env=dict(os.environ))) as mcp:
            await mcp.call_tool("remember", {"title": "Invoices are numbered by year"})

    asyncio.run(remember())
    with cingulum.open(project=project, embedder="off") as brain:
        assert brain.get(brain.recall("invoices").hits[0].id).scope == ("shop" if opened else "")
