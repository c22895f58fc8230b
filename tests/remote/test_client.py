import inspect
import logging
import socket
import traceback
import zipfile

import pytest
from helpers import repository, transcript

import cingulum
from cingulum.api.calls import CALLS
from cingulum.remote import line, opening
from cingulum.remote.address import Address
from cingulum.settings import Settings

TOKEN = "a-token-that-nobody-may-see"
PASSED_ON = ("Authorization", "Idempotency-Key", "Content-Type")


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(line, "FIRST_PAUSE_SECONDS", 0.001)


def test_it_has_every_member_of_a_local_brain_and_says_which_need_one(served):
    with cingulum.open(embedder="off") as local, cingulum.open(served.url, token=served.token()) as remote:
        for name in filter(lambda name: not name.startswith("_"), dir(local)):
            assert hasattr(remote, name), name
        assert list(inspect.signature(remote.goals.add).parameters) == list(
            inspect.signature(local.goals.add).parameters
        )
        assert {f"goals.{name}" for name in dir(remote.goals)} == {name for name in CALLS if name.startswith("goals.")}
        for call in (remote.files.sync, remote.skills.run):
            with pytest.raises(cingulum.Forbidden, match="needs a local brain"):
                call()
    with pytest.raises(cingulum.InvalidInput, match="closed"):
        remote.status()


def test_findings_keep_what_is_beside_them(served):
    with cingulum.open(served.url, token=served.token()) as brain:
        findings = brain.audit("All tests pass.", "talk", [])
    assert [each.kind for each in findings] == ["claim"] and "words" in " ".join(findings.degraded)


def test_a_write_whose_answer_is_lost_is_retried_and_made_once(served, relay):
    def answer(request):
        headers = {name: request.headers[name] for name in PASSED_ON}
        passed = served.http.post(request.path, content=request.body, headers=headers)
        return [(passed.status_code, {}, passed.content), None, (502, {}, b"Bad gateway")][len(relay.seen) % 3]

    relay.answer, token = answer, served.token()
    with cingulum.open(relay.url, token=token) as brain:
        recorded, goal = brain.record("talk", [cingulum.Turn("user", "Only once")]), brain.goals.add("Ship it")
    assert (len(relay.seen), len({headers["Idempotency-Key"] for _, headers in relay.seen})) == (6, 2)
    with cingulum.open(served.url, token=token) as brain:
        assert [turn.id for turn in brain.read("talk").turns] == recorded
        assert brain.goals.list() == [goal]


@pytest.mark.parametrize(
    ("answer", "error", "requests"),
    [
        ((503, {}, b"down"), cingulum.StorageError, 4),
        ((429, {"Retry-After": "600"}, b""), cingulum.Busy, 1),
        ((307, {"Location": "/elsewhere"}, b""), cingulum.StorageError, 1),
        ((200, {}, b"<html>Sign in to the Wi-Fi</html>"), cingulum.StorageError, 1),
        ((200, {}, b""), cingulum.StorageError, 1),
        ((404, {}, b"no such page"), cingulum.StorageError, 1),
    ],
)
def test_what_is_no_answer_is_an_error_after_bounded_tries_on_one_connection(relay, caplog, answer, error, requests):
    caplog.set_level(logging.DEBUG)
    relay.answer = lambda _: answer
    with cingulum.open(relay.url, token=TOKEN) as brain, pytest.raises(error) as raised:
        brain.memories()
    assert len(relay.seen) == requests and len({peer for peer, _ in relay.seen}) == 1
    assert TOKEN not in "".join([*traceback.format_exception(raised.value), caplog.text, repr(brain)])


def test_a_server_that_is_gone_or_silent_is_an_error_and_no_proxy_is_asked(closed_port, relay, monkeypatch):
    monkeypatch.setenv("http_proxy", relay.url)
    monkeypatch.setenv("no_proxy", "")
    gone = cingulum.open(f"http://127.0.0.1:{closed_port}", token=TOKEN)
    with gone, pytest.raises(cingulum.StorageError, match="cannot reach"):
        gone.recall("anything")
    assert not relay.seen
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = Address(f"http://127.0.0.1:{silent.getsockname()[1]}")
        brain = opening.open(address, Settings(), "agent", token=TOKEN, patience=line.Patience(seconds=0.05))
        with brain, pytest.raises(cingulum.StorageError, match="in time"):
            brain.recall("anything")


@pytest.mark.parametrize(
    ("address", "token"),
    [
        ("http://brain.example", TOKEN),
        ("http://127.0.0.1.example", TOKEN),
        ("http://localhost.example", TOKEN),
        (f"https://ada:{TOKEN}@brain.example", "other"),
        (f"https://brain.example/?token={TOKEN}", "other"),
        ("https://brain.example", f"{TOKEN}\nHost: elsewhere"),
        ("a folder", TOKEN),
    ],
)
def test_an_unsafe_address_or_token_is_refused_before_any_request_without_being_quoted(address, token):
    with pytest.raises(cingulum.InvalidInput) as raised:
        cingulum.open(address, token=token)
    assert TOKEN not in str(raised.value)


def test_the_token_decides_the_owner_the_role_and_the_organisations(served, tmp_path, monkeypatch):
    with pytest.raises(cingulum.Unauthorized, match="cingulum login"):
        cingulum.open(served.url)
    with cingulum.open(served.url, token=TOKEN) as stranger, pytest.raises(cingulum.Unauthorized):
        stranger.status()

    monkeypatch.setenv("CINGULUM_HOME", served.url)
    monkeypatch.setenv("CINGULUM_TOKEN", served.token("ada", "agent", ["acme"]))
    with cingulum.open(owner="acme") as team, cingulum.open() as own, cingulum.open(owner="rival") as rival:
        id = team.remember("Releases are signed").id
        assert not own.memories() and id in [hit.id for hit in own.recall("releases").hits]
        for call in (rival.memories, lambda: team.erase(id), lambda: own.remember("I am sure", origin="person")):
            with pytest.raises(cingulum.Forbidden):
                call()
    with cingulum.open(f"{served.url}/?owner=acme") as team:
        assert team.get(id).title == "Releases are signed"

    with cingulum.open(token=served.token("ada", "reader"), project=repository(tmp_path / "shop")) as reader:
        assert (reader.scope, reader.memories()) == ("", [])


def test_an_import_sends_neither_a_private_session_nor_a_folders_name(served, tmp_path, monkeypatch):
    sent, send = [], line.Line.send

    def watched(self, name, body, **options):
        if name == "import_from":
            with zipfile.ZipFile(body) as archive:
                sent.extend(map(archive.read, archive.namelist()))
        return send(self, name, body, **options)

    monkeypatch.setattr(line.Line, "send", watched)
    (history := tmp_path / "history").mkdir()
    transcript(history / "a.jsonl", "open", tmp_path / "shop", ["Where is the tax table?"])
    transcript(history / "b.jsonl", "hidden", tmp_path / "shop", ["My diagnosis came"])
    with cingulum.open(served.url, token=served.token()) as brain:
        brain.capture.exclude(session="hidden")
        assert brain.import_from(history).scopes == ["shop"]
    (parcel,) = sent
    assert b"tax table" in parcel and b"diagnosis" not in parcel and bytes(tmp_path) not in parcel


def test_skills_and_images_are_this_machines_files(served, tmp_path):
    (skill := tmp_path / "tidy").mkdir()
    (skill / "SKILL.md").write_text("---\nname: tidy\ndescription: Tidy the imports of a module\n---\nSort them.\n")
    (skill / "sort.sh").write_text("echo sorted\n")
    (skill / "sort.sh").chmod(0o755)
    (picture := tmp_path / "photo.png").write_bytes(b"not a picture")
    with cingulum.open(served.url, token=served.token()) as brain:
        built_in = brain.skills.list()[0].name
        assert [(each.name, each.source) for each in brain.skills.install(built_in).skills] == [(built_in, "built-in")]
        assert [each.name for each in brain.skills.install(skill).skills] == ["tidy"]
        copy = brain.skills.export("tidy", tmp_path / "out")
        assert copy == tmp_path / "out" / "tidy" and (copy / "sort.sh").stat().st_mode & 0o100
        with pytest.raises(cingulum.InvalidInput, match=r"photo\.png is not an image"):
            brain.see(picture)
        brain.export(tmp_path / "all")
    with cingulum.open(served.url, token=served.token("bo")) as other:
        other.import_from(tmp_path / "all")
        assert other.skills.read("tidy", "sort.sh") == b"echo sorted\n"
