import io
import json
import tempfile
import time
import zipfile
from datetime import UTC, datetime

import pytest
from serving import Served
from sites import HOSTILE, parsed, signed_in

from cingulum.web import rendering
from cingulum.web.visit import Visitor

KEY = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
TABLE = "date,role,content\n03/04/2025,user,Where do otters sleep?\n2025-04-05,assistant,In a holt by the river.\n"
DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  const send = (type) => !document.querySelector("h1").dispatchEvent(
    new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
  return [send("dragover"), document.body.matches(".dragging"), send("drop"), !document.body.matches(".dragging")];
}"""
LISTEN = """() => {
  window.heard = [];
  const hear = (changes) => heard.push(...changes.map((change) => change.addedNodes[0].data));
  new MutationObserver(hear).observe(document.getElementById("announcer"), { childList: true });
}"""


def export(*texts):
    messages = [{"uuid": f"m{n}", "sender": "human", "text": text} for n, text in enumerate(texts)]
    return json.dumps([{"uuid": "c", "name": "Otters", "chat_messages": messages}])


def zipped(files):
    with zipfile.ZipFile(held := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return held.getvalue()


def drop(tab, *files):
    assert all(tab.evaluate(DROP, [list(each) for each in files]))


def card(tab, state):
    (found := tab.locator(".import", has=tab.locator(".state", has_text=state))).wait_for()
    return found


def shelved(brain):
    return [turn for session in brain.sessions() for turn in brain.read(session.id).turns]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_an_export_comes_with_progress_and_a_report(site, brain):
    file = zipped({"conversations.json": export("Otters hold hands", f"My token is {KEY}"), "odd.json": '{"a": 1}'})
    *steps, last = site.stream("/import", file, name="export.zip", scope="zoo")
    assert {"stage": "reading", "percent": 100} in steps and steps[-1] == {"stage": "indexing", "percent": 100}
    report = last["report"]
    assert report["summary"] == "Imported 2 messages in 1 conversation."
    assert "1 secret" in report["facts"][0] and "Filed under zoo." in report["facts"]
    assert [each["where"] for each in report["skipped"]] == ["odd.json"]
    assert KEY not in str(brain.read(brain.sessions(scope="zoo")[0].id))
    again = site.stream("/import", file, name="export.zip", scope="zoo")[-1]["report"]
    assert "2 duplicates" in again["facts"][0] and not again["operation"] and not again["has_failed"]


@pytest.mark.parametrize(
    ("name", "file", "words"),
    [
        ("a.rtf", b"Some words", "This file is not JSON"),
        ("a.json", b"", "is empty"),
        ("a.zip", b"PK\3\4 cut", "This file is damaged"),
        ("a.zip", zipped({"a.png": "x"}), "This file holds nothing to import"),
    ],
    ids=["unknown", "empty", "damaged", "pictures"],
)
def test_a_bad_file_is_explained_and_not_left_on_disk(site, scratch, name, file, words):
    last = site.stream("/import", file, name=name)[-1]
    assert words in str(last) and str(scratch) not in str(last)
    assert "error" in last or (last["report"]["has_failed"] and not last["report"]["operation"])
    assert_emptied(scratch)


def assert_emptied(scratch):
    for _ in range(600):
        if not any(scratch.iterdir()):
            return
        time.sleep(0.1)
    pytest.fail("the upload is still on disk")


def test_an_import_that_was_left_leaves_no_file_and_can_go_on(site, brain, scratch):
    file, sent = export(*(f"Otter {n}" for n in range(30))).encode(), {"X-CSRF": site.csrf}
    with site.http.stream("POST", f"{site.base}/import?name=c.json", content=file, headers=sent) as response:
        next(response.iter_lines())
    assert_emptied(scratch)
    site.stream("/import", file, name="c.json")
    assert len(shelved(brain)) == 30
    assert_emptied(scratch)


def test_a_message_with_no_date_takes_the_files(site, brain):
    then = datetime(2021, 5, 6, tzinfo=UTC)
    site.stream("/import", b"role,content\nuser,Otters float\n", name="a.csv", modified=int(then.timestamp() * 1000))
    assert shelved(brain)[0].at == then


def test_a_server_holds_to_role_size_and_trust(tmp_path, embedder, brain):
    id = brain.remember("Otters keep a favourite stone").id
    brain.review.verify(id)
    brain.export(out := tmp_path / "out")
    file = zipped({str(each.relative_to(out)): each.read_bytes() for each in out.rglob("*") if each.is_file()})
    with Served(tmp_path / "server", embedder, "[server]\nupload_megabytes = 1") as served:
        for owner, trust, standing in (("ada", "", "unreviewed"), ("bo", "yes", "verified")):
            site = signed_in(served, token := served.token(owner))
            site.stream("/import", file, name="out.zip", trust=trust)
            assert served.call(token, "get", id=id)["standing"] == standing
        assert "1 MB" in site.get("/import").select_one("#accepted").text
        agent = signed_in(served, served.token(role="agent"))
        assert not agent.get("/import").select("#importer")
        for who, body, status in ((site, b"x" * 1_000_001, 413), (agent, file, 403)):
            assert who.http.post(f"{who.base}/import", content=body, headers={"X-CSRF": who.csrf}).status_code == status


@pytest.mark.parametrize("may_write", [True, False])
def test_how_to_begin_needs_only_what_every_page_has(may_write):
    visitor = Visitor(secret="s", may_write=may_write, local=True, upload_bytes=1, using=None, renew=None)
    page = rendering.page("begin.html", "", visitor, {}, 200)
    page.text = page.body.decode()
    assert bool(parsed(page).select("#choose")) == ("Export data" in page.text) == may_write


def test_dropped_files_are_imported_and_one_is_undone(tab, brain):
    tab.goto("import")
    tab.evaluate(LISTEN)
    drop(tab, (f"{HOSTILE}.json", export("Otters hold hands")), ("scan.pdf", "%PDF"))
    assert "This file is a binary file" in card(tab, "Failed").inner_text()
    done = card(tab, "Done")
    assert done.locator(".name").text_content() == f"{HOSTILE}.json" and not tab.locator("#planted").count()
    assert [bar.evaluate("bar => bar.value") for bar in done.locator("progress").all()] == [100] * 3
    *progress, spoken = tab.evaluate("heard")
    assert all(stage in str(progress) for stage in ("Uploading, 0%", "Reading, 100%", "searchable, 100%"))
    assert "Imported 1 message" in spoken and "binary file" in spoken
    assert len(shelved(brain)) == 1
    done.get_by_role("button", name="Undo").click()
    card(tab, "Undone")
    assert not shelved(brain)


def test_an_empty_brain_takes_a_drop_and_can_then_be_searched(tab):
    tab.goto("")
    drop(tab, ("notes.md", "Otters eat urchins."))
    card(tab, "Done").get_by_role("link", name="Search the brain").click()
    assert "Otters eat urchins" in tab.locator("#results").inner_text()


def test_a_file_is_chosen_from_the_keyboard(tab, brain):
    tab.goto("import")
    file = zipped({"notes.md": "Otters eat urchins.", "<b id=planted><img src=x onerror=alert(1)>.csv": "a,b\n1,2\n"})
    with tab.expect_file_chooser() as chooser:
        tab.get_by_role("button", name="Choose files").press("Enter")
    chooser.value.set_files({"name": "notes.zip", "mimeType": "application/zip", "buffer": file})
    said = card(tab, "Partly read").inner_text()
    assert "Imported 1 memory." in said and "<b id=planted>" in said and not tab.locator("#planted").count()


def test_unclear_dates_are_asked_about(tab, brain):
    tab.goto("import")
    drop(tab, ("chat.csv", TABLE))
    card(tab, "Needs an answer").get_by_role("button", name="day first").click()
    assert "2 messages in 1 conversation" in card(tab, "Done").inner_text()
    assert [f"{turn.at.astimezone():%d %b}" for turn in shelved(brain)] == ["03 Apr", "05 Apr"]


def test_a_file_over_the_limit_is_not_sent(tab, tmp_path, embedder):
    with Served(tmp_path / "server", embedder, "[server]\nupload_megabytes = 1") as served:
        tab.request.post(f"{served.url}/ui/sign-in", form={"token": served.token()})
        tab.goto(f"{served.url}/ui/import")
        drop(tab, ("big.json", "x" * 1_500_000))
        assert "has 1.5 MB, and the limit is 1 MB" in card(tab, "Failed").inner_text()
