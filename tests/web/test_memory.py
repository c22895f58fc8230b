import re
from datetime import timedelta

import pytest
from helpers import files_holding
from sites import HOSTILE, signed_in

import cingulum
from cingulum import Link, Turn
from cingulum.inside.memory import CHANGES_A_PAGE
from cingulum.web import differences


def form(page, action):
    return page.select_one(f"form[action$='/{action}']")


def texts(page, selector):
    return [" ".join(each.text.split()) for each in page.select(selector)]


def test_a_memory_shows_its_source_links_and_successor_with_stored_text_as_text(site, brain):
    turn, _ = brain.record(HOSTILE, [Turn(HOSTILE, f"Ship from release. {HOSTILE}"), Turn("assistant", "Noted")])
    old = brain.remember(f"We deploy from main {HOSTILE}").id
    reason = brain.remember(f"The team grew to twelve {HOSTILE}", scope="shop").id
    new = brain.remember("We deploy from release", HOSTILE, replaces=old, sources=[turn]).id
    brain.link(reason, "causes", new)
    brain.edit(new, title=f"We deploy from release {HOSTILE}", body=f"So: {HOSTILE}")

    page = site.get(f"/memories/{new[:9]}")
    assert page.select_one("#details").text == f"So: {HOSTILE}"
    assert texts(page, "#source .text") == [f"Ship from release. {HOSTILE}"]
    assert [each.replace(HOSTILE, "").strip() for each in texts(page, "#links li")] == [
        "Replaced We deploy from main  outdated",
        "Caused by The team grew to twelve",
    ]
    assert site.get(f"/memories/{old}").select_one("#successor a")["href"].endswith(new)
    assert site.get(f"/memories/{new}/edit").select_one("[name=title]")["value"].endswith(HOSTILE)
    assert HOSTILE in site.get(f"/memories/{new}/erase").text
    moved = site.http.get(f"{site.base}/memories/{turn}", follow_redirects=False)
    assert moved.headers["location"] == page.select_one("#source .said a")["href"]

    brain.forget(turn)
    assert not site.get(f"/memories/{new}").select("#source")
    site.get("/memories/mnothing", status=404)


def test_a_memory_of_a_session_quotes_what_led_up_to_it_and_lists_its_uses(site, brain):
    about_it = ["Money went missing on a refund", "Then use integer cents"]
    brain.record("first", [Turn("user", text) for text in (*about_it, "Thanks", "You are welcome")])
    id = brain.remember("Money is stored as integer cents", session="first").id
    brain.record("first", [Turn("user", "So money is stored as integer cents")])
    brain.perceive("how is money stored?", "second")
    asked, _ = brain.record("second", [Turn("user", "how is money stored?"), Turn("assistant", "As integer cents.")])
    brain.close()  # Its notes on the turn are buffered.
    page = site.get(f"/memories/{id}")
    assert texts(page, "#source .text") == about_it
    assert page.select_one("#uses a")["href"].endswith(f"/conversation?id=second&turn={asked}")


def test_the_curve_passes_through_todays_strength_and_what_does_not_fade_says_so(site, brain):
    fact = brain.remember("The office is in Lisbon", at=brain.clock() - timedelta(days=90)).id
    page, strength = site.get(f"/memories/{fact}"), brain.profile(fact).strength
    today = page.select_one("#fading circle")
    assert float(today["cy"]) == pytest.approx(120 - 100 * strength, abs=0.1)
    assert float(today["cx"]) == pytest.approx((38 + 292) / 2, abs=0.1)
    heights = [float(point.split(",")[1]) for line in page.select("polyline") for point in line["points"].split()]
    assert heights == sorted(heights) and heights[0] < float(today["cy"]) < heights[-1]
    assert f"{strength:.0%} today" in page.select_one("#fading-words").text
    for kind in ("rule", "procedure", "status"):
        brain.edit(fact, kind=kind)
        shown = site.get(f"/memories/{fact}").select_one("#fading")
        assert "does not fade" in shown.text and not shown.svg


def test_a_disputed_memory_is_a_guess(site, brain):
    sure = brain.remember("The refund window is 30 days", origin="person").id
    doubted = brain.remember("Refunds close after a fortnight", links=[Link("contradicts", sure)]).id
    page = site.get(f"/memories/{doubted}")
    assert texts(page, "#marks .label") == ["guess"] and "In doubt" in page.select_one("#facts").text
    assert "contradicts this one" in page.text


def test_an_edit_changes_only_what_was_typed_and_a_refused_one_keeps_it(site, brain):
    id = brain.remember("Staging is reset on Monday", "One\r\ntwo\nthree\rfour").id
    shown = form(site.get(f"/memories/{id}/edit"), "edit")
    assert "Nothing was changed" in site.submit(shown, body="One\r\ntwo\r\nthree\r\nfour").text
    refused = site.submit(shown, title=" ", body="Typed with care", status=400)
    assert refused.textarea.text.strip() == "Typed with care" and brain.get(id).version == 1

    site.submit(shown, body="One\r\ntwo\r\nthree\r\nfour", kind="rule", about="reference", scope="shop")
    now = brain.get(id)
    assert (now.kind, now.about, now.scope, now.standing) == ("rule", "reference", "shop", "unreviewed")
    assert now.body == brain.history(id)[0].memory.body


def test_a_stale_form_neither_overwrites_nor_vouches(site, brain):
    id = brain.remember("Staging is reset on Monday").id
    page, editing = site.get(f"/memories/{id}"), form(site.get(f"/memories/{id}/edit"), "edit")
    brain.edit(id, title="Staging is reset on Tuesday")
    for action in ("verify", "pin"):
        site.submit(form(page, action), status=400)
    again = site.submit(editing, body="At dawn", status=409)
    assert texts(again, "#meanwhile ins") == ["Tuesday"] and brain.get(id).version == 2

    site.submit(form(again, "edit"))
    assert (brain.get(id).text, brain.get(id).standing) == ("Staging is reset on Tuesday\nAt dawn", "verified")


@pytest.mark.slow
def test_changes_are_undone_one_after_another_and_old_words_can_be_used_again(site, brain):
    id = brain.remember("The limit is 0 a day").id
    for number in range(1, CHANGES_A_PAGE + 2):
        brain.edit(id, body=f"Draft {number}")
    page = site.get(f"/memories/{id}")
    earlier = site.get(f"/memories/{id}", version=re.search(r"version=(\d+)", page.select_one("[rel=next]")["href"])[1])
    assert [len(each.select(".changes > li")) for each in (page, earlier)] == [CHANGES_A_PAGE, 2]

    once = site.submit(page.select_one("#history form"))
    site.submit(page.select_one("#history form"), status=400)
    twice = site.submit(once.select_one("#history form"))
    assert brain.get(id).body == f"Draft {CHANGES_A_PAGE - 1}"
    site.submit(twice.select_one("#undo"))
    assert brain.get(id).body == f"Draft {CHANGES_A_PAGE}"
    site.submit(form(site.get(f"/memories/{id}/edit", words=2), "edit"))
    assert brain.get(id).body == "Draft 1"


def test_one_memorys_page_does_not_undo_a_whole_import(site, brain, tmp_path):
    for word in ("apples", "trains", "violins", "glaciers", "taxes", "owls"):
        (tmp_path / f"{word}.md").write_text(f"Ana wrote a book on {word}")
    operation = brain.import_from(tmp_path).operation
    kept = brain.memories()
    assert not site.get(f"/memories/{kept[0].id}").select("#history form")
    site.post(f"/memories/{kept[0].id}/undo", operation=operation, status=400)
    assert len(brain.memories()) == 6


def test_verify_pin_forget_and_bring_back(site, brain):
    id = brain.remember("The office moves in spring", origin="peer").id
    page = site.get(f"/memories/{id}")
    assert "because it came from a peer" in page.text
    for action, expected in [
        ("verify", ("verified", False, "current")),
        ("pin", ("verified", True, "current")),
        ("unpin", ("verified", False, "current")),
        ("forget", ("verified", False, "forgotten")),
        ("bring-back", ("verified", False, "current")),
    ]:
        page, memory = site.submit(form(page, action)), brain.get(id)
        assert (memory.standing, memory.pinned, memory.state) == expected
    assert brain.recall("when does the office move?").hits[0].id == id
    site.post(f"/memories/{id}/bring-back", status=400)

    brain.remember("The office stays where it is", origin="person", replaces=id)
    brain.forget(id)
    site.post(f"/memories/{id}/bring-back")
    assert brain.get(id).state == "outdated"


def test_erase_needs_confirming_and_can_take_the_turns_with_it(site, brain, folder):
    said = "The spare key is under the zebrawood pot"
    source, _, other = brain.record(
        "s", [Turn("user", "Zebrawood, I said"), Turn("assistant", said), Turn("user", "Ta")]
    )
    id = brain.remember(said, sources=[source]).id
    site.post(f"/memories/{id}/erase", status=400)
    done = site.submit(form(site.get(f"/memories/{id}/erase"), "erase"), with_turns="yes")
    assert "3 items are gone" in done.text and "backups" in done.select_one("#out-of-reach").text
    assert not done.select("#quotes") and not files_holding(folder, "ebrawood")
    assert [turn.id for turn in brain.read("s").turns] == [other]
    kept = brain.remember("This is no message").id
    site.post("/erase-quotes", turns=f"{kept} s", status=404)


def test_on_a_server_a_reader_only_looks_and_another_owner_finds_nothing(served):
    id = served.call(person := served.token(), "remember", title="Staging is reset on Monday")["id"]
    served.call(person, "edit", id=id, body="At dawn")
    reader, stranger = signed_in(served, served.token(role="reader")), signed_in(served, served.token("bob"))
    for page in ("", "/edit", "/erase"):
        assert not reader.get(f"/memories/{id}{page}").select("main form")
        stranger.get(f"/memories/{id}{page}", status=404)
    stranger.post(f"/memories/{id}/erase", confirmed=id, status=404)
    done = signed_in(served, person).post(f"/memories/{id}/erase", confirmed=id)
    assert "1 item is gone" in done.text and str(served.folder) not in done.text


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("reset on Monday at six", "reset on Monday at five", "reset on Monday at [six]{five}"),
        ("a big red bus stops", "a small blue bus stops here", "a [big red]{small blue} bus stops{ here}"),
        ("東京に住む", "京都に住む", "[東]京{都}に住む"),
        ("", "new", "{new}"),
        ("no no", "no no no", "no no{ no}"),
    ],
)
def test_differences_are_by_the_word(old, new, marked):
    shapes = {"same": "{}", "del": "[{}]", "ins": "{{{}}}"}
    assert "".join(shapes[mark].format(text) for mark, text in differences.between(old, new)) == marked


def test_a_long_text_shows_its_changed_lines_and_little_else():
    lines = "".join(f"Line {number} of the long body\n" for number in range(500))
    runs = differences.between(f"First\n{lines}last", f"Head\n{lines}tail")
    assert [text.strip() for mark, text in runs if mark != "same"] == ["First", "Head", "last", "tail"]
    assert sum(len(text) for _, text in runs) < 500


def test_edit_then_undo_in_a_browser(tab, brain):
    from playwright.sync_api import expect

    id = brain.remember("Staging is reset on Monday", f"First line\n{HOSTILE}").id
    tab.goto(f"memories/{id}")
    tab.get_by_role("link", name="Edit", exact=True).click()
    tab.get_by_label("The fact").fill("Staging is reset on Friday")
    tab.keyboard.press("Enter")
    expect(tab.locator("#history p del")).to_have_text(["Monday"])
    expect(tab.locator("#history p ins")).to_have_text(["Friday"])
    assert brain.get(id).text == f"Staging is reset on Friday\nFirst line\n{HOSTILE}"
    tab.get_by_role("button", name="Undo this change").click()
    expect(tab.locator("h1")).to_have_text("Staging is reset on Monday")
    assert brain.get(id).standing == "unreviewed"


def test_erase_in_a_browser(tab, brain, folder):
    from playwright.sync_api import expect

    said = "The spare key is under the zebrawood pot"
    brain.record("s", [Turn("user", f"{said} {HOSTILE}")])
    id = brain.remember(said).id
    tab.goto(f"memories/{id}")
    tab.get_by_role("link", name="Erase").click()
    expect(tab.get_by_text("This cannot be undone")).to_be_visible()
    tab.get_by_role("button", name="Erase for good").click()
    expect(tab.locator("#quotes")).to_contain_text(said)
    with pytest.raises(cingulum.NotFound):
        brain.get(id)
    tab.get_by_role("button", name="Erase this message too").click()
    expect(tab.locator("#quotes")).to_have_count(0)
    expect(tab.locator("#out-of-reach")).to_contain_text("backups")
    assert not files_holding(folder, "zebrawood")
