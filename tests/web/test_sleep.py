from datetime import timedelta

import pytest
from helpers import files_holding
from sites import HOSTILE

from cingulum.inside.nights import Nights
from cingulum.mind.goals import FACULTY as GOALS
from cingulum.store import nights


def lapsed(brain, title):
    return brain.remember(title, kind="status", at=brain.clock() - timedelta(days=90)).id


def test_a_night_of_another_process_is_shown_and_undone(brain, site):
    assert "has not slept yet" in site.get("/sleep").text
    status = lapsed(brain, f"The build is red {HOSTILE}")
    preview = site.post("/sleep/preview")
    assert preview.select_one("#expired h3").text == "Would retire 1 passing note"
    assert brain.get(status).state == "current" and "has not slept yet" in site.get("/sleep").text

    brain.sleep()
    page = site.get("/sleep")
    assert page.select_one("#expired a")["href"].endswith(status) and brain.get(status).state == "outdated"
    page = site.submit(page.select_one("#night form[action$=undo]"))
    assert page.select("#undone") and not page.select("#night form") and brain.get(status).state == "current"

    page = site.post("/sleep")
    assert page.select("#undo") and not page.select("#undone") and brain.get(status).state == "outdated"
    earlier = page.select("#nights a")[1]["href"].rpartition("=")[2]
    assert site.get("/sleep", night=earlier).select("#undone")
    site.get("/sleep", 404, night=999_999)


@pytest.mark.slow
def test_a_night_that_stopped_itself_can_be_forced(brain, site):
    for fruit in ["apple", "pear", "plum", "fig", "lime", "date", "kiwi", "mango", "melon", "peach", "grape"]:
        lapsed(brain, f"The {fruit} shipment is late")
    page = site.post("/sleep")
    assert "expire 11" in page.select_one("#stopped").text and len(brain.memories()) == 11
    page = site.submit(page.select_one("#stopped form"))
    assert len(page.select("#expired li")) == 11 and not brain.memories()


def test_an_erase_takes_the_words_of_every_night(brain, site, folder, monkeypatch):
    status = lapsed(brain, "The zanzibar build is red")
    lines = [f"Looked at {status[:9]}, which mentioned zanzibar.", HOSTILE]
    monkeypatch.setattr(GOALS, "sleep", lambda *_: lines)
    brain.sleep()
    said = site.get("/sleep").select_one("#by-goals")
    assert said.a["href"].endswith(status) and "which mentioned zanzibar" in said.text

    brain.erase(status)
    page = site.get("/sleep")
    assert "since erased" in page.select_one("#expired").text and "2 notes" in page.select_one("#by-goals").text
    assert not files_holding(folder, "zanzibar")

    other = brain.remember("The zanzibar office is shut").id
    monkeypatch.setattr(GOALS, "sleep", lambda *_: brain.erase(other) and lines)
    brain.sleep()
    assert not files_holding(folder, "zanzibar")


def test_only_the_last_nights_are_kept(aging, clock, monkeypatch):
    monkeypatch.setattr(nights, "NIGHTS_KEPT", 2)
    times = []
    for _ in range(3):
        clock.wait(days=1)
        times.insert(0, aging.sleep().at)
    assert [each.at for each in aging._reach().part(Nights).latest()[0]] == times[:2]


def test_sleeping_from_the_browser(brain, tab):
    lapsed(brain, "The build is red")
    tab.goto("sleep")
    tab.get_by_role("button", name="Sleep now").click()
    tab.get_by_role("button", name="Undo this night").click()
    assert "has been undone" in tab.locator("#undone").inner_text()
