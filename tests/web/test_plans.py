import pytest
from sites import HOSTILE


def form(page, id, change):
    return page.select_one(f"form[action$='/{id}/{change}']")


def undo(site, page):
    return site.submit(page.select_one("#undo"))


@pytest.mark.slow
def test_a_goal_from_setting_to_finishing(site, brain):
    page = site.submit(site.get("/plans").select_one("#add-goal"), title=HOSTILE, steps="Plan\r\n\r\nDo", due="Friday")
    (goal,) = brain.goals.list()
    assert (goal.origin, len(goal.steps), page.select_one("#goals h3").text) == ("person", 2, HOSTILE)
    page = site.submit(form(page, goal.steps[0].id, "finish"))
    assert page.select_one(".share").text == "50%"
    page = site.submit(form(page, goal.id, "progress"), percent="80")
    assert brain.goals.get(goal.id).progress == 0.8
    site.submit(form(page, goal.id, "progress"), status=400, percent="101")
    for change, state in [("suspend", "suspended"), ("resume", "active"), ("abandon", "abandoned")]:
        page = site.submit(form(page, goal.id, change))
        assert brain.goals.get(goal.id).state == state
    page = site.submit(form(undo(site, page), goal.id, "finish"))
    assert not page.select("#goals li") and "done" in site.get("/plans", show="past").select_one("#goals .meta").text


def test_a_change_that_an_agent_asks_for_is_made_only_as_it_was_shown(site, brain):
    id = brain.goals.add("Ship the parser", due="2030-01-02", origin="person").id
    brain.goals.change(id, due="2031-01-02")
    page = site.get("/plans")
    assert "an agent asks to make it due 2031-01-02" in page.select_one("#goals .meta").text
    brain.goals.change(id, due="2040-01-02")
    site.submit(form(page, id, "agree"), status=400)
    site.submit(form(site.get("/plans"), id, "agree"))
    assert brain.goals.get(id).due.year == 2040 and not brain.goals.get(id).claimed


def test_undo_takes_back_its_own_change_and_not_a_later_one(site, brain):
    page = site.post("/plans/goals", title="Paint the fence")
    site.post("/plans/goals", title="Mend the roof")
    undo(site, page)
    assert [each.title for each in brain.goals.list()] == ["Mend the roof"]


def test_a_refused_form_keeps_what_was_typed(site, brain):
    page = site.post("/plans/goals", status=400, title=HOSTILE, due="whenever")
    assert page.select_one("details[open] [name=title]")["value"] == HOSTILE
    page = site.post("/plans/reminders", status=400, text="Call Sam", at="tomorrow", when="I deploy")
    assert "not both" in page.select_one("#problem").text and not brain.intentions.list()
    site.post("/plans/goals/g123456/explode", status=404)


def test_reminders(site, brain):
    site.post("/plans/reminders", text=HOSTILE, at="in 2 hours")
    page = site.post("/plans/reminders", text="Update the changelog", when="I deploy to production")
    timed, cued = brain.intentions.list()
    assert "when I deploy to production" in page.select_one(f"#{cued.id}").text
    assert not site.post("/plans/reminders", text=cued.text, when=cued.cue).select("#undo")
    site.submit(form(page, timed.id, "snooze"), time="in 3 days")
    assert (brain.intentions.get(timed.id).due.date() - timed.due.date()).days >= 2
    site.submit(form(page, timed.id, "done"))
    page = site.submit(form(page, cued.id, "cancel"))
    assert [brain.intentions.get(each.id).state for each in (timed, cued)] == ["done", "cancelled"]
    assert [each["id"] for each in undo(site, page).select("#reminders li")] == [cued.id]


def test_routines(site, brain, tmp_path):
    kept = brain.routines.suggest("Summarise the open pull requests", "weekdays at 9").id
    unwanted = brain.routines.suggest(HOSTILE, "every day at 8").id
    page = site.submit(form(site.get("/plans"), unwanted, "decline"))
    site.submit(form(page, kept, "accept"), status=400, shown="2001-01-01")
    page = site.submit(form(page, kept, "accept"))
    assert "your agent is asked to do it" in page.select_one("#routines").text
    page = site.submit(form(page, kept, "accept"), schedule="every day at 7", folder=str(tmp_path))
    assert brain.routines.get(kept).folder == str(tmp_path)
    for change, state in [("pause", "paused"), ("resume", "scheduled"), ("remove", "removed")]:
        page = site.submit(form(page, kept, change))
        assert brain.routines.get(kept).state == state
    undo(site, page)
    assert [(each.id, each.is_live) for each in brain.routines.list()] == [(kept, True)]


def test_what_is_switched_off_says_so(folder, request):
    folder.mkdir()
    (folder / "config.toml").write_text('off = ["goals", "intentions", "skills"]')
    site = request.getfixturevalue("site")
    assert site.get("/plans").main.text.count("are switched off") == 3
    assert "are switched off" in site.get("/skills").main.text and not site.get("/review").select(".case")
