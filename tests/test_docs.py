"""The manual's examples run, its links resolve, and it names all that there is. Pages and examples are discovered."""

import io
import json
import os
import pkgutil
import re
import shlex
import shutil
import signal
import subprocess
import webbrowser
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from itertools import pairwise, takewhile
from pathlib import Path
from urllib.parse import urlsplit

import click
import httpx2
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

import cingulum
from cingulum import settings
from cingulum.cli import app
from cingulum.recall.ranker import SIGNALS

ROOT = Path(__file__).parent.parent
README, TUTORIAL = ROOT / "README.md", ROOT / "docs/tutorial.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]
SERVER = "https://brain.example.com"
INSTALLING = ("pip install", "python3 -m venv")
# Yes to any question; in a review, verify each memory.
KEYS = {"review": b"vvvvq"}

each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@cache
def tokens(path):
    return MarkdownIt("commonmark").enable("table").parse(path.read_text(encoding="utf-8"))


def inline(path, *types):
    return [each for token in tokens(path) for each in token.children or () if each.type in types]


def blocks(path, *languages):
    return [each for each in tokens(path) if each.type == "fence" and each.info in languages]


def each_block(*languages):
    found = {f"{path.name}:{each.map[0] + 1}": each.content for path in PAGES for each in blocks(path, *languages)}
    assert found
    return pytest.mark.parametrize("example", found.values(), ids=found)


def words_of(line):
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    return list(lexer)


@each_block("python")
def test_a_python_example_runs(example, request, monkeypatch):
    if "cingulum.Chat(" in example:
        scripted = request.getfixturevalue("scripted")
        scripted.otherwise = lambda asked: {} if asked.schema else "Yes."
        monkeypatch.setenv("CINGULUM_MODEL", scripted.model)
    if SERVER in example:
        served = request.getfixturevalue("served")
        monkeypatch.setenv("CINGULUM_TOKEN", served.token())
        example = example.replace(SERVER, served.url)
    exec(example, {})


@each_block("toml")
def test_a_toml_example_loads(example, tmp_path):
    if "[mcp_servers." in example:  # A client's file.
        parse(settings.read_toml(example)["mcp_servers"]["cingulum"]["args"])
    else:
        (tmp_path / "config.toml").write_text(example, encoding="utf-8")
        assert settings.load(tmp_path) != settings.Settings()


def parse(arguments, command=app, parent=None):
    """Checks names, flags, choices and the number of arguments, and runs nothing."""
    context = command.make_context(command.name, list(arguments), parent)
    if isinstance(command, click.Group):
        _, rest, _ = command.make_parser(context).parse_args(list(arguments))
        if rest:
            _, below, rest = command.resolve_command(context, rest)
            parse(rest, below, context)


def parse_lines(example):
    for words in map(words_of, example.splitlines()):
        for place in (place for place, word in enumerate(words) if word == "cingulum"):
            parse(list(takewhile(lambda word: word[:1] not in tuple("&|;)<>"), words[place + 1 :])))


@pytest.mark.parametrize("line", ["recal x", "recall x --limt 2", "recall", "goals add x --du 1", "list --kind fun"])
def test_a_wrong_line_does_not_parse(line):
    with pytest.raises(click.UsageError):
        parse_lines(f"$ export FOUND=$(cingulum {line})  # a remark")


@each_block("sh", "console")
def test_a_shell_example_parses(example, monkeypatch):
    monkeypatch.setattr(click.Path, "convert", lambda _, value, *__: value)  # The examples' files are made up.
    monkeypatch.setattr(click.File, "convert", lambda _, value, *__: value)
    parse_lines(example)


def flags_of(command):
    return {flag for each in command.params for flag in (*each.opts, *each.secondary_opts) if flag.startswith("--")}


def commands_under(command):
    return [command, *(each for below in getattr(command, "commands", {}).values() for each in commands_under(below))]


@each_page
def test_a_command_named_in_prose_exists(path):
    for code in (each.content for each in inline(path, "code_inline") if each.content.startswith("cingulum ")):
        command, words = app, code.split()[1:]
        while isinstance(command, click.Group) and words and re.fullmatch("[a-z]+", words[0]):
            assert words[0] in command.commands, code
            command = command.commands[words.pop(0)]
        assert {word for word in words if word.startswith("--")} <= flags_of(command), code


class Keyboard(io.BytesIO):
    def isatty(self):
        return True


@pytest.fixture
def shell(scripted, monkeypatch):
    """Runs a line as a person at a terminal would, in a copy of the clone, and gives what it printed."""
    shutil.copytree(ROOT / "examples", "examples")
    scripted.otherwise = lambda asked: {} if asked.schema else "Yes."
    visits, handlers = [], {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}

    def browse(lead):
        try:
            address = re.search('href="(.*?)"', Path(urlsplit(lead).path).read_text())[1]
            visits.append(httpx2.get(address, trust_env=False, follow_redirects=True, timeout=60).status_code)
        finally:
            signal.raise_signal(signal.SIGINT)

    def run(line):
        match words := [os.path.expanduser(word) for word in words_of(line)]:  # noqa: PTH111
            case ["cingulum", *arguments]:
                arguments = [scripted.model if was == "--model" else word for was, word in pairwise(words)]
                keys = Keyboard(KEYS.get(arguments[0], b"y\n" * 2))
                result = CliRunner().invoke(app, arguments, input=keys, catch_exceptions=False)
                assert result.exit_code == 0, f"{line}\n{result.output}"
                assert arguments[0] != "ui" or visits.pop() == 200
                return result.output
            case ["export", assignment]:
                name, value = assignment.split("=")
                monkeypatch.setenv(name, str(Path(value).expanduser()))
            case ["unset", name]:
                monkeypatch.delenv(name)
            case _ if not line.startswith(INSTALLING):
                monkeypatch.chdir(subprocess.check_output(["sh", "-ec", f"{line} && pwd"], text=True).strip())
        return ""

    monkeypatch.setattr(webbrowser, "open", browse)
    yield run
    for each, handler in handlers.items():
        signal.signal(each, handler)
    for address in Path.home().rglob("resident/address"):
        with suppress(FileNotFoundError, ProcessLookupError):
            os.kill(json.loads(address.read_text())["pid"], signal.SIGTERM)


def without_ids_and_dates(text):
    return re.sub(r"\b[mt][a-z2-7]{8}\b|\d{4}-\d\d-\d\d", "…", text)


def follow(path, shell):
    printed = ""
    for block in blocks(path, "sh", "text"):
        if block.info == "sh":
            printed = "".join(map(shell, block.content.splitlines()))
        else:
            for line in block.content.splitlines():
                assert without_ids_and_dates(line) in without_ids_and_dates(printed)
    return printed


def test_the_readme_can_be_followed(shell):
    shutil.copytree("examples/history", Path.home() / ".claude/projects/shop")
    printed = follow(README, shell)
    assert all(each in printed for each in ("Connected Claude Code", "Floats lost a cent on refunds", "Yes."))


def test_the_tutorial_can_be_followed(shell):
    follow(TUTORIAL, shell)
    with cingulum.open("~/tutorial/brain", embedder="off") as brain:
        assert {each.standing for each in brain.memories()} == {"verified"}
    assert sorted(each.name for each in Path.cwd().iterdir()) == ["brain", "brain.zip", "history", "notes.md"]


def anchors(path):
    titles = [after.content for token, after in pairwise(tokens(path)) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def links(path):
    targets = [urlsplit(each.attrs.get("href") or each.attrs["src"]) for each in inline(path, "link_open", "image")]
    return [((path.parent / (to.path or path.name)).resolve(), to.fragment) for to in targets if not to.scheme]


@each_page
def test_links_resolve(path):
    assert [(to, at) for to, at in links(path) if not to.exists() or (at and at not in anchors(to))] == []


def test_the_readme_links_to_every_page():
    assert {each.resolve() for each in PAGES[1:]} - {to for to, _ in links(README)} == set()


def test_every_command_and_flag_is_documented():
    assert [name for name in app.commands if not re.search(rf"^\| `{name}\b", page("terminal.md"), re.MULTILINE)] == []
    flags = {flag for command in commands_under(app) for flag in flags_of(command)} | {"--help"}
    named = {path.name: set(re.findall(r"--[a-z-]+", path.read_text(encoding="utf-8"))) for path in PAGES}
    assert flags - set().union(*named.values()) == set()
    assert {flag for flag in named["terminal.md"] if flag.strip("-")} - flags == set()


def test_every_setting_signal_and_package_is_documented():
    sections = [each for each in fields(settings.Settings) if is_dataclass(each.type)]
    keys = [f"{section.name}.{each.name}" for section in sections for each in fields(section.type)]
    assert [key for key in keys if f"`{key}`" not in page("settings.md")] == []
    assert [name for name in SIGNALS if f"| `{name}`" not in page("recall.md")] == []
    table = page("architecture.md").partition("## Packages")[2].partition("\n## ")[0]
    listed = {name for cell in re.findall(r"^\|(.*?)\|", table, re.MULTILINE) for name in re.findall(r"`(\w+)`", cell)}
    assert listed == {each.name for each in pkgutil.iter_modules(cingulum.__path__)} - {"__main__"}


def test_the_python_reference_agrees_with_the_brain():
    reference = page("python.md")
    names = [*cingulum.__all__, *(name for name in dir(cingulum.Brain) if not name.startswith("_"))]
    assert [name for name in names if not re.search(rf"[`.]{name}\b", reference)] == []
    subjects = re.findall(r"^\| \[`(\w+)`\]\(.*?\) \|(.*)", reference, re.MULTILINE)
    methods = [(subject, name) for subject, row in subjects for name in re.findall(r"`(\w+)`", row)]
    assert methods
    with cingulum.open(embedder="off") as brain:
        assert [each for each in methods if not hasattr(type(getattr(brain, each[0])), each[1])] == []
