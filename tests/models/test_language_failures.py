"""Models that fail, and the meter and cap that count them all the same."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from click.testing import CliRunner
from helpers import configure
from scripted import Cut, Hang, Raw, Say, Status

import cingulum
from cingulum.cli import app
from cingulum.models.language import model as model_module
from cingulum.models.language.messages import Message, Prompt

HELLO = Prompt(system="Be brief.", messages=[Message("user", "Hello")], max_tokens=600)
PATIENCE = 30


@pytest.fixture
def opened(folder, clock, monkeypatch):
    monkeypatch.setattr(model_module, "FIRST_PAUSE_SECONDS", 0.001)
    with ExitStack() as brains:

        def models(**settings):
            configure(folder, "[model]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in settings.items()))
            return brains.enter_context(cingulum.open(embedder="off", clock=clock)).models

        yield models


@pytest.fixture(params=["model", "anthropic"])
def spec(request, scripted):
    return getattr(scripted, request.param)


@pytest.fixture
def spare(scripted):
    return scripted.model.replace("scripted", "spare")


@pytest.fixture
def absent():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"ollama:absent@http://127.0.0.1:{held.getsockname()[1]}/v1"


def shown(pieces):
    return [piece.text if piece.kind == "text" else piece.kind for piece in pieces]


@pytest.mark.parametrize(
    ("failure", "seen"),
    [
        (Status(429), []),
        (Status(500, retry_after=None), []),
        (Status(529, retry_after="Wed, 21 Oct 2015 07:28:00 GMT"), []),
        (Cut("Half"), ["Half", "restart"]),
        (Cut("Half", clean=True), ["Half", "restart"]),
        (Raw("event: message_start\ndata: {not json\n\n"), []),
        (Raw('event: error\ndata: {"error": {"message": "Overloaded"}}\n\n'), []),
        (Raw("<html>A sign-in page</html>"), []),
    ],
)
def test_a_passing_failure_is_tried_again(opened, scripted, spec, failure, seen):
    scripted.say(failure, "Whole")
    models, pieces = opened(chat=[spec]), []
    assert models.chat.answer(HELLO, "chat", pieces.append).message.text == "Whole"
    assert shown(pieces) == [*seen, "Whole"]
    (spent,) = models.spent()
    assert (spent.calls, spent.failed) == (2, 1)
    # A request that was turned away is free, and one that broke off is not.
    assert (spent.input == 5) == isinstance(failure, Status)


@pytest.mark.parametrize(
    ("failure", "tries"), [(Status(500), 3), (Status(429), 3), (Status(429, retry_after=3600), 1), (Status(401), 1)]
)
def test_retries_are_bounded_and_the_error_names_every_model(opened, scripted, spec, absent, failure, tries):
    scripted.otherwise = failure
    with pytest.raises(cingulum.ModelUnavailable) as raised:
        opened(chat=[spec, absent]).chat.answer(HELLO, "chat")
    assert len(scripted.requests) == tries
    assert f"{spec} failed (HTTP {failure.code}: scripted failure); {absent} failed (cannot conn" in str(raised.value)


def test_retry_after_is_honoured(opened, scripted, monkeypatch):
    scripted.say(Status(429, retry_after=7), "Hi")
    models, pauses = opened(chat=[scripted.model]), []
    monkeypatch.setattr(models._traffic.closed, "wait", pauses.append)
    models.chat.answer(HELLO, "chat")
    assert pauses == [7]


def test_the_next_model_takes_over_while_the_first_cools_off(opened, scripted, spare):
    scripted.say(Cut("Half"), "One", "Two", Status(500), "Three", "Four")
    models, pieces = opened(chat=[scripted.anthropic, spare], retries=0), []
    answers = [models.chat.answer(HELLO, "chat", pieces.append) for _ in range(4)]
    assert [answer.model for answer in answers] == [spare, spare, scripted.anthropic, scripted.anthropic]
    assert shown(pieces)[:6] == ["Half", "restart", "notice", "One", "notice", "Two"]
    assert scripted.anthropic in pieces[2].text and spare in pieces[2].text


@pytest.mark.parametrize(("failure", "cool_off"), [(Status(400, "too long"), 60), (Status(503), 0)])
def test_the_first_model_is_asked_again_once_it_may_be_well(opened, scripted, spare, monkeypatch, failure, cool_off):
    monkeypatch.setattr(model_module, "COOL_OFF_SECONDS", cool_off)
    scripted.say(failure, "One", "Two")
    models = opened(chat=[scripted.model, spare], retries=0)
    assert [models.chat.answer(HELLO, "chat").model for _ in range(2)] == [spare, scripted.model]


@pytest.mark.parametrize(
    ("hang", "setting"), [(Hang(), {"first_token_seconds": 0.03}), (Hang("Half"), {"next_token_seconds": 0.1})]
)
def test_a_model_that_hangs_is_hung_up_on(opened, scripted, spec, hang, setting):
    scripted.otherwise = hang
    with pytest.raises(cingulum.ModelUnavailable, match="silent for"):
        opened(chat=[spec], **setting).chat.answer(HELLO, "chat")
    assert len(scripted.requests) <= 1
    assert not scripted.requests or scripted.hung_up.wait(PATIENCE)


@pytest.mark.parametrize("interruption", [KeyboardInterrupt, ConnectionError])
def test_a_listener_that_raises_ends_the_call(opened, scripted, spec, spare, interruption):
    def listener(piece):
        raise interruption

    scripted.say(Hang("Half"))
    models = opened(chat=[spec, spare])
    with pytest.raises(interruption):
        models.chat.answer(HELLO, "chat", listener)
    assert scripted.hung_up.wait(PATIENCE) and len(scripted.requests) == 1
    assert [(each.failed, each.output) for each in models.spent()] == [(1, 1)]


def test_closing_ends_a_call_on_another_thread(opened, scripted, spec, spare):
    scripted.say(Hang())
    models = opened(background=[spec, spare])
    with ThreadPoolExecutor() as pool:
        call = pool.submit(models.background.answer, HELLO, "extract")
        assert scripted.hanging.wait(PATIENCE)
        models._close()
        assert "closed" in str(call.exception(PATIENCE))
    assert scripted.hung_up.wait(PATIENCE)
    with pytest.raises(cingulum.ModelUnavailable, match="closed"):
        models.background.answer(HELLO, "extract")
    assert len(scripted.requests) == 1


def test_use_is_estimated_when_a_server_gives_no_count(opened, scripted):
    scripted.say(Say("word " * 70, usage=False))
    models = opened(chat=[scripted.model])
    usage = models.chat.answer(HELLO, "chat").usage
    assert usage.output == 100 and 4 < usage.input < 15
    assert [(each.input, each.output) for each in models.spent()] == [(usage.input, usage.output)]


def test_the_cap_stops_background_work_until_tomorrow_and_never_chat(opened, scripted, spare, clock):
    scripted.otherwise = "w" * 1200
    models = opened(chat=[scripted.model], background=[spare], daily_tokens=1000)
    models.background.answer(HELLO, "extract")
    models.chat.answer(HELLO, "chat")
    models.invited.answer(HELLO, "judge")
    for chain in (models.background, models.invited):
        with pytest.raises(cingulum.CapReached, match="612 of today's 1,000"):
            chain.answer(HELLO, "extract")
    assert [request.model for request in scripted.requests] == ["spare", "scripted", "spare"]
    models.chat.answer(HELLO, "chat")
    clock.wait(days=1)
    models.background.answer(HELLO, "extract")
    assert [(each.purpose, each.capped, each.calls, each.output) for each in models.spent(days=2)] == [
        ("extract", True, 1, 301),
        ("chat", False, 2, 602),
        ("extract", True, 1, 301),
        ("judge", True, 1, 301),
    ]
    assert len(models.spent()) == 1


def test_retries_of_a_broken_stream_count_towards_the_cap(opened, scripted):
    scripted.otherwise = Cut("w" * 1750)
    with pytest.raises(cingulum.CapReached):
        opened(chat=[scripted.model], daily_tokens=1000).invited.answer(HELLO, "extract")
    assert len(scripted.requests) == 1


def test_threads_that_race_cannot_share_the_same_room(opened, scripted):
    scripted.otherwise = "w" * 2400
    brains = [opened(background=[scripted.model], daily_tokens=2000) for _ in range(2)]
    with ThreadPoolExecutor(8) as pool:
        calls = [pool.submit(brains[n % 2].background.answer, HELLO, "extract") for n in range(8)]
    assert sum(isinstance(call.exception(), cingulum.CapReached) for call in calls) == 5
    assert len(scripted.requests) == 3


@pytest.mark.slow
def test_a_process_that_dies_in_a_call_leaves_it_counted(opened, scripted):
    scripted.say(Hang())
    models = opened(background=[scripted.model], daily_tokens=1000)
    code = f"""
import cingulum, datetime
from cingulum.models.language.messages import Message, Prompt
brain = cingulum.open(embedder="off", clock=lambda: {models._clock()!r})
brain.models.background.answer({HELLO!r}, "extract")
"""
    with subprocess.Popen([sys.executable, "-c", code]) as other:
        is_calling = scripted.hanging.wait(2 * PATIENCE)
        other.kill()
    assert is_calling
    with pytest.raises(cingulum.CapReached):
        models.background.answer(HELLO, "extract")


def test_the_command_shows_what_answers_and_what_it_cost(opened, scripted, absent):
    def command(*arguments):
        return CliRunner().invoke(app, ["models", *arguments], standalone_mode=False, catch_exceptions=False)

    assert "no language model is set up" in command().output and command("--check").return_value == 1
    scripted.otherwise = "OK"
    opened(chat=[scripted.model, absent], background=[scripted.model])
    with cingulum.open(embedder="off") as brain:
        brain.models.background.answer(HELLO, "extract")
    plain = command()
    assert "6 of 200,000" in plain.output and "extract" in plain.output and len(scripted.requests) == 1
    checked = command("--check", "--json")
    report = json.loads(checked.output)
    assert checked.return_value == 1 and report["used_today"] == 6
    assert report["faults"][scripted.model] is None and "cannot connect" in report["faults"][absent]
