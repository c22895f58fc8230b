"""The real hook against a real `cingulum serve`, which is stopped and started."""

import signal
import subprocess
from pathlib import Path

import pytest
from helpers import COMMAND, configure, files_holding, repository, transcript
from hooks.agents import Agent, context, end_residents, eventually

import cingulum
from cingulum.hooks.events import Event
from cingulum.hooks.quarters import Quarters
from cingulum.hooks.recorder import Recorder
from cingulum.remote.address import Address
from cingulum.store import tokens
from cingulum.tenants import Tenants


class Server:
    def __init__(self, folder):
        self.folder, self.url = folder, "http://127.0.0.1:0"
        configure(folder, 'embedder.model = "off"')
        with Tenants(folder) as tenants:
            self.token = tokens.create(tenants.database, "ada", "agent")[1]
        self.start()

    def start(self):
        command = [COMMAND, "serve", "--brain", self.folder, "--port", self.url.rpartition(":")[2], "-q"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url = next(word for word in self.process.stdout.readline().split() if word.startswith("http"))

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.delenv("CINGULUM_CAPTURE", raising=False)
    server = Server(tmp_path / "server")
    monkeypatch.setenv("CINGULUM_HOME", server.url)
    monkeypatch.setenv("CINGULUM_TOKEN", server.token)
    yield server
    end_residents(server.url)
    server.kill()


@pytest.fixture
def brain(server):
    with cingulum.open() as opened:
        yield opened


def said(brain, session):
    is_there = any(each.id == session for each in brain.sessions(scope="*"))
    return [turn.text for turn in brain.read(session).turns if turn.text] if is_there else []


def exchange(agent, topic):
    """Gives the hook's notices."""
    outputs = [agent.prompt(f"Tell me about {topic}"), agent.reply(f"Here is {topic}.")]
    return [each["systemMessage"] for each in outputs if "systemMessage" in each]


def about(*topics):
    return [text for topic in topics for text in (f"Tell me about {topic}", f"Here is {topic}.")]


@pytest.mark.slow
@pytest.mark.parametrize("resident_dies", [False, True])
def test_capture_catches_up_after_an_outage_and_leaves_a_private_session_out(server, brain, tmp_path, resident_dies):
    project = repository(tmp_path / "shop")
    agent, private = Agent("claude-code", "open", project), Agent("codex", "secret", project)
    untranscribed = Agent("gemini", "payloads", project)
    brain.remember("Invoices are numbered by the ledger service", scope=brain.scope_of(project))
    eventually(lambda: "systemMessage" not in agent.start(), 60)
    assert "ledger service" in context(
        agent.send("UserPromptSubmit", session_id="other", prompt="How are invoices numbered?")
    )
    exchange(agent, "walruses")
    eventually(lambda: said(brain, "open") == about("walruses"))

    server.kill()
    (notice,) = exchange(agent, "ocelots")
    assert "cannot reach" in notice and server.token not in notice
    # More than a recorder compares its payloads with.
    many = [f"line {number}" for number in range(60)]
    for text in many:
        agent.write("assistant", text)
    assert not exchange(agent, "gibbons")
    exchange(private, "quetzals")
    private.prompt("#private please")
    private.write("assistant", "More on quetzals.")
    exchange(untranscribed, "marmots")
    assert not files_holding(Path(Address(server.url).folder), "ocelots")
    if resident_dies:
        end_residents(server.url)

    server.start()
    if resident_dies:
        Agent("claude-code", "next-day", project).start()
    whole = [*about("walruses", "ocelots"), *many, *about("gibbons")]
    eventually(lambda: said(brain, "open") == whole and brain.capture.excluded()["sessions"] == ["secret"], 30)
    assert not exchange(private, "quetzals again") and not exchange(agent, "condors")
    end_residents(server.url, signal.SIGTERM)
    assert said(brain, "open") == [*whole, *about("condors")]
    assert said(brain, "payloads") == ([] if resident_dies else about("marmots"))
    assert not files_holding(server.folder, "quetzals")


def test_turns_over_the_servers_limit_do_not_hold_up_capture(served, tmp_path, monkeypatch):
    monkeypatch.setattr("cingulum.remote.line.MAX_REQUEST_BYTES", 5000)
    monkeypatch.setattr("cingulum.hooks.recorder.SHORTENED_CHARACTERS", 2000)
    texts = ["one " * 700, "two " * 700, "start " + "three " * 2000 + "end", "four"]
    path = transcript(tmp_path / "long.jsonl", "long", tmp_path, texts)
    (quarters := Quarters(served.url)).create()
    with cingulum.open(served.url, token=served.token()) as brain:
        event = Event(client="claude-code", kind="missed", session="long", folder=str(tmp_path), transcript=str(path))
        Recorder(brain, quarters, "long", lambda: False).take(event)
        one, two, three, four = said(brain, "long")
    assert [one.strip(), two.strip(), four] == [texts[0].strip(), texts[1].strip(), "four"]
    assert three.startswith("start") and three.endswith("end") and "…" in three
