import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import run, run_json

import cingulum


def test_a_due_pull_is_made_once_however_many_beat_or_were_missed(brains, sites, clock):
    site, beating = sites(), [brains("own") for _ in range(3)]
    sources = beating[0].sources
    source = sources.add(site.put("/", "<p>The office opens at nine.</p>"), schedule="every 2 hours").id
    sources.add(site.put("/by-hand", "<p>The shop opens at ten.</p>"))

    def requests_after(**time):
        clock.wait(**time)
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda brain: brain.beat(), beating))
        return len(site.requests)

    assert [requests_after(hours=each) for each in (0, 1, 1, 100, 0)] == [1, 1, 2, 3, 3]
    sources.pause(source)
    assert requests_after(hours=5) == 3
    sources.resume(source)
    assert requests_after(hours=0) == 4


def test_a_scheduled_failure_is_told_once_and_tried_again(brains, sites, clock):
    site, brain = sites(), brains("own", actor="person")
    source = brain.sources.add(site.url + "/", schedule="the 1st of the month at 9").id
    assert "status 404" in brain.beat()[0]
    clock.wait(hours=1)
    assert not brain.beat() and len(site.requests) == 2
    site.put("/", "<p>The office opens at nine.</p>")
    clock.wait(hours=1)
    assert not brain.beat() and not brain.sources.get(source).failure and brain.memories()


@pytest.mark.parametrize("trust", [False, True])
def test_an_import_brings_no_live_source(own, brains, docs, tmp_path, trust):
    (docs / "a.md").write_text("The office opens at nine.")
    source = own.sources.add(docs, schedule="hourly").id
    own.export(tmp_path / "export")
    (other := brains("other")).import_from(tmp_path / "export", trust=trust)
    other.beat()
    with pytest.raises(cingulum.InvalidInput, match="unapproved"):
        other.sources.pull(source)
    assert not other.memories()
    other.sources.resume(source)
    other.beat()
    assert other.memories()


def test_a_gap_is_looked_for_in_the_sources(own, docs):
    (docs / "a.md").write_text("The user's dentist is Dr. Okafor")
    own.sources.add(docs)
    own.recall("What is my dentist's name?")
    own.recall("Who is my dentist?")
    own.sleep(dry_run=True)
    assert own.gaps.list() and not own.memories()
    own.gaps.search()
    assert not own.gaps.list()


@pytest.mark.parametrize(
    ("location", "options", "cause"),
    [
        ("file:///notes", {}, "http"),
        ("https://me:word@example.com/", {}, "password"),
        ("https://example.com/?token=ghp_" + "a1B2c3D4e5F6" * 3, {}, "secret"),
        ("https://example.com/", {"type": "git"}, "clone"),
        ("https://example.com/", {"type": "peer"}, "variable"),
        ("https://example.com/", {"token_variable": "cg_abc-123"}, "not the token"),
        ("http://example.com/", {"token_variable": "TOKEN"}, "https"),
        ("nowhere", {}, "does not exist"),
        (".", {"type": "peer"}, "not a brain"),
        (".", {"schedule": "twice a day"}, "just when"),
        (None, {}, "its own source"),
    ],
)
def test_a_source_that_cannot_be_is_refused(own, location, options, cause):
    with pytest.raises(cingulum.InvalidInput, match=cause):
        own.sources.add(location or own.path, **options)
    assert not own.sources.list()


def test_the_terminal_leaves_adding_to_a_person_and_fails_when_a_pull_does(own, docs, tmp_path, monkeypatch):
    monkeypatch.setenv("CINGULUM_HOME", str(own.path))
    monkeypatch.setenv("CINGULUM_EMBEDDER", "off")
    assert "needs a person" in run("sources", "add", docs).stderr
    (tmp_path / "a.md").write_text("The office opens at nine.")
    own.sources.add(docs)
    own.sources.add(tmp_path / "a.md")
    docs.rmdir()
    done = run("sources", "pull", "--json")
    assert done.returncode == 1 and sorted(each.get("added", 0) for each in json.loads(done.stdout)) == [0, 1]
    assert sorted(each["failure"] for each in run_json("sources")) == ["", f"{docs} is missing"]


def test_the_manuals_example_runs():
    manual = (Path(__file__).parents[2] / "docs" / "sources.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    exec(example, {})
    assert (Path.home() / "brain" / "brain.db").exists()
