import signal
import sqlite3
from datetime import timedelta

import pytest
from helpers import configure, files_holding, repository, when
from hooks.agents import Agent, end_residents
from sites import HOSTILE

import cingulum
from cingulum import Evidence, ToolCall, ToolResult, Turn
from cingulum.inside import conversations
from cingulum.inside.turns import Turns
from cingulum.store import notes

CENTS = "Money is stored as integer cents in the billing service"
ASKED = "How is money stored in the billing service?"
ANSWER = "Money is stored as integer cents, never as floats."
KEY = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def turns_of(brain):
    return brain._reach().part(Turns)


def beside(brain, session):
    turns = brain.read(session).turns
    return list(turns_of(brain).beside(session, turns).values())


def exchange(brain, session, message, reply, evidence=()):
    brain.perceive(message, session)
    brain.audit(reply, session, list(evidence))
    return [Turn("user", message), Turn("assistant", reply)]


def noted(brain, folder):
    brain._desk.churn.flush()
    brain._desk.churn.notes().showing("", 1)
    with sqlite3.connect(folder / "working.db") as file:
        return file.execute("select * from notes").fetchall()


def titles(page):
    return [link.text for link in page.select(".session a")]


def test_notes_find_their_turns_though_those_are_shelved_much_later(aging, clock):
    cents = aging.remember(CENTS).id
    aging.perceive("", "s", start=True)
    said = exchange(aging, "s", "yes", "Go on.")
    said += exchange(aging, "s", ASKED, ANSWER)
    said += exchange(aging, "s", "yes", "All tests pass.", [Evidence("pytest", "2 failed", ok=False)])
    assert [(use.session, use.turn) for use in turns_of(aging).uses(cents)] == []
    clock.wait(hours=1)
    ids = aging.record("s", [Turn("system", "Be brief."), *said])
    aging.edit(cents, title="Money is stored as whole cents")

    system, first, _, asked, answered, _, claimed = beside(aging, "s")
    assert (system.injected, system.findings) == (None, None)
    assert ("introduction", "start") in [(each.by, each.when) for each in first.injected]
    (shown,) = [each for each in asked.injected if each.label]
    assert (shown.name.title, shown.name.is_reworded, shown.version) == (CENTS, True, 1)
    assert (shown.label, shown.used, answered.findings) == ("reconstruction", True, [])
    assert [(each.kind, each.quote) for each in claimed.findings] == [("claim", "All tests pass.")]
    assert [(use.session, use.turn, use.used) for use in turns_of(aging).uses(cents)] == [("s", ids[3], True)]


def test_a_reworded_or_repeated_message_is_found_by_its_time(aging, clock):
    aging.remember(CENTS)
    aging.record("s", [Turn("user", ASKED)])
    clock.wait(minutes=1)
    aging.record("s", exchange(aging, "s", ASKED, ANSWER))
    clock.wait(minutes=1)
    aging.perceive("/deploy staging", "s")
    aging.record("s", [Turn("user", "Run the command deploy with staging")])
    clock.wait(minutes=1)
    aging.perceive("This one never reaches the shelf", "s")
    clock.wait(minutes=1)
    aging.record("s", [Turn("user", "And this one was never perceived")])
    assert [each.injected is not None for each in beside(aging, "s")] == [False, True, False, True, False]


def test_notes_hold_no_words_and_none_are_made_of_a_private_session(brain, folder, monkeypatch):
    brain.remember(CENTS)
    brain.capture.exclude(session="private")
    exchange(brain, "private", ASKED, ANSWER)
    assert noted(brain, folder) == []

    reply = f"Zanzibar now takes 4172 ms with {KEY} set."
    said = exchange(brain, "s", f"Zanzibar's token is {KEY}. {ASKED}", reply, [Evidence("edit app.py")])
    brain.record("s", [Turn(each.speaker, each.text, when("2020-01-01")) for each in said])
    asked, answered = beside(brain, "s")
    assert asked.injected and "4172" in answered.findings[0].figure and "[redacted" in answered.findings[0].quote
    assert not any(word in str(noted(brain, folder)) for word in ("Zanzibar", "4172 ", KEY, "cents"))
    brain.erase("s")
    assert not files_holding(folder, "Zanzibar") and noted(brain, folder) == []

    monkeypatch.setattr(notes, "MAX_NOTES", 3)
    for _ in range(3):
        exchange(brain, "long", "yes", "Go on.")
    assert len(noted(brain, folder)) == 3


def test_the_totals_of_a_session_follow_its_turns(brain):
    def totals():
        return [(each.turns, each.started_at.day, each.ended_at.day) for each in brain.sessions()]

    brain.record("s", [Turn("user", "b", when("2025-03-12T12:00"))])
    added = brain.record("s", [Turn("user", day, when(f"2025-03-{day}T12:00")) for day in ("11", "13")])
    assert totals() == [(3, 11, 13)]
    brain.forget(added[1])
    assert totals() == [(2, 11, 12)]
    forgetting = brain.forget("s")
    assert totals() == []
    brain.record("s", [Turn("user", "c", when("2025-03-14T12:00"))])
    assert totals() == [(1, 14, 14)]
    brain.undo(forgetting)
    brain.erase(added[0])
    assert totals() == [(2, 12, 14)]


def test_the_shelf_is_paged_by_day_and_narrowed(brain, site, monkeypatch):
    assert "No conversations yet" in site.get("/conversations").text
    monkeypatch.setattr(conversations, "SESSIONS_A_PAGE", 2)
    noon = when("2025-03-10T12:00")
    for name, days, scope, source in [("a", 0, "", ""), ("b", 1, "web", "chat"), ("c", 1, "web", ""), ("d", 2, "", "")]:
        brain.record(name, [Turn("user", name, noon + timedelta(days))], scope=scope, source=source, embed=False)
    brain.record(HOSTILE, [Turn("user", HOSTILE, noon - timedelta(9))], source=HOSTILE, embed=False)

    pages = [site.get("/conversations")]
    while older := pages[-1].select_one("[rel=next]"):
        pages.append(site.get("/conversations?" + older["href"].partition("?")[2]))
    assert list(map(titles, pages)) == [["d", "c"], ["b", "a"], [HOSTILE]]
    assert [each.text for each in pages[0].select(".day h2")] == ["12 Mar 2025", "11 Mar 2025"]
    assert titles(site.get("/conversations", date="2025-03-11")) == ["c", "b"]
    assert titles(site.get("/conversations", scope="web", source="-")) == ["c"]
    assert titles(site.get("/conversations", scope="-")) == ["d", "a"]
    assert HOSTILE in site.get("/conversation/erase", id=HOSTILE).text
    for wrong in ({"date": "never"}, {"before": "x"}):
        site.get("/conversations", 400, **wrong)


def test_a_transcript_has_the_brains_part_beside_each_turn(brain, site):
    cents = brain.remember(CENTS).id
    filler = [Turn("user", f"Line {number}") for number in range(50)]
    brain.record("s", filler, embed=False)
    work = Turn(HOSTILE, "x" * 4000 + "end", None, HOSTILE, [ToolCall(HOSTILE, HOSTILE)], [ToolResult(HOSTILE, False)])
    said = exchange(brain, "s", ASKED, f"{ANSWER} All tests pass.", [Evidence("pytest", "1 failed", ok=False)])
    asked, answered, worked = brain.record("s", [*said, work], embed=False)
    brain.remember(f"The billing tests are red {HOSTILE}", sources=[answered])
    brain._desk.churn.flush()

    page = site.get("/conversation", id="s", turn=asked)
    assert page.select_one("article[aria-current]")["id"] == asked and len(page.select("article")) == 6
    shown = page.select_one(f"#{asked} .injected li:has(a[href$='/memories/{cents}'])")
    assert shown.select_one(".tag").text == "used"
    assert page.select_one(f"#{answered} .audit q").text == "All tests pass."
    assert "billing tests are red" in page.select_one(f"#{answered} .drawn").text
    assert len(page.select(f"#{worked} details:not([open])")) == 3 and "xend" not in page.text
    assert "xend" in site.get("/conversation/turn", id=worked).text
    assert "start=7" in page.select_one("[rel=prev]")["href"] and not page.select("[rel=next]")
    assert "start=40" in site.get("/conversation", id="s").select_one("[rel=next]")["href"]
    site.get("/conversation", 404, id="other")


def test_a_turn_that_said_what_was_replaced_is_marked(brain, site):
    old = "The staging database runs on port 5432"
    (turn,) = brain.record("s", [Turn("user", old, when("2025-01-01"))])
    first = brain.remember(old, sources=[turn], at=when("2025-01-01")).id
    newer = brain.remember("The staging database runs on port 6543", replaces=first).id
    assert site.get("/conversation", turn=turn).select_one(".newer")["href"].endswith(newer)


def test_forgetting_can_be_taken_back_and_erasing_must_be_confirmed(brain, site, folder):
    (turn,) = brain.record("s", [Turn("user", "The zanzibar launch is in May")])
    brain.remember("Zanzibar launches in May", sources=[turn])
    site.submit(site.get("/conversation", id="s").select_one("form[action$=forget]"))
    assert titles(site.get("/conversations")) == [] != titles(site.get("/conversations", forgotten=1))
    site.submit(site.get("/conversation", id="s").select_one("main form[action$=undo]"))
    assert brain.get(turn).state == "current"

    asking = site.get("/conversation/erase", id="s")
    assert "Zanzibar launches" in asking.select_one("#going").text
    site.submit(asking.select_one("#erase"), 400)
    assert brain.sessions()
    assert "Erased 2 items" in site.submit(asking.select_one("#erase"), sure="yes").select_one("#said").text
    assert not files_holding(folder, "zanzibar launch")


def test_the_browser_scrolls_to_the_turn_and_unfolds_by_keyboard(brain, tab):
    expect = pytest.importorskip("playwright.sync_api").expect
    turns = [Turn("user", "A line.\n" * 60)] * 3 + [Turn("assistant", "Here.", thinking="Hidden thoughts")]
    last = brain.record("s", turns, embed=False)[-1]
    tab.goto(f"conversation?id=s&turn={last}")
    expect(tab.locator(f"#{last}")).to_be_in_viewport()
    expect(tab.get_by_text("Hidden thoughts")).to_be_hidden()
    for key in ("Tab", "Tab", "Enter"):
        tab.keyboard.press(key)
    expect(tab.get_by_text("Hidden thoughts")).to_be_visible()


@pytest.mark.slow
def test_what_a_hook_injected_outlives_its_resident(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("CINGULUM_EMBEDDER", "off")
    monkeypatch.delenv("CINGULUM_CAPTURE", raising=False)
    with cingulum.open() as brain:
        cents = brain.remember(CENTS).id
        agent = Agent("claude-code", "hooked", repository(tmp_path / "shop"))
        try:
            agent.start()
            agent.prompt(ASKED)
            agent.run("pytest", "2 failed", ok=False)
            agent.reply("All tests pass.")
            agent.end()
        finally:
            end_residents(folder, signal.SIGTERM)
        asked, *_, answered = beside(brain, "hooked")
    assert cents in [each.name.id for each in asked.injected if each.name]
    assert [each.quote for each in answered.findings] == ["All tests pass."]


def test_a_chat_is_noted_too(embedder, scripted, folder):
    configure(folder, "chat.recall_seconds = 60\nextract.every = 0")
    scripted.say(ANSWER)
    with cingulum.open(embedder=embedder, model=scripted.model) as brain:
        cents = brain.remember(CENTS).id
        chat = cingulum.Chat(brain)
        assert chat.send(ASKED).findings == []
        chat.close(wait=False)
        (use,) = turns_of(brain).uses(cents)
        assert (brain.get(use.turn).text, use.used) == (ASKED, True)


def test_what_a_caller_found_for_itself_is_listed_with_the_message(brain):
    (earlier,) = brain.record("earlier", [Turn("user", "My dog is called Biscuit")])
    brain.perceive("What is my dog called?", "s")
    brain._loop.note_found("s", brain.recall("dog").hits)
    brain.record("s", [Turn("user", "What is my dog called?")])
    assert [each.name.id for each in beside(brain, "s")[0].injected if each.label == "quote"] == [earlier]
