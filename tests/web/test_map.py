import stat
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest
from helpers import configure, repository, run_json
from hooks.agents import Agent, context, end_residents
from serving import Served
from sites import HOSTILE, signed_in

import cingulum
from cingulum import settings
from cingulum.faculties.roster import ENOUGH_RUNS, NAMES
from cingulum.inside import switches
from cingulum.web.atlas import FACULTIES

GOAL = "Move the harbour ledger to Postgres"


def states(page):
    return dict(spot["aria-label"].split(", ") for spot in page.select(".spot"))


def figures(page):
    return {each.dt.text: each.strong.text for each in page.select(".figures div")}


def test_every_part_has_its_place_and_its_switch(brain, site):
    page = site.get("/map")
    assert set(FACULTIES) == set(NAMES) and list(states(page).values()) == ["on"] * 21
    others = [part.name for part in brain.parts() if part.sort != "faculty"]
    assert [row["id"] for row in page.select("tbody tr:has(form)")] == others
    site.get("/map", 404, part=HOSTILE)
    site.post("/map/nothing/switch", 400, to="off")
    site.post("/map/goals/switch", 400, to=HOSTILE)
    assert settings.load(brain.path).off == ()


def test_figures_follow_another_process_and_extremes_stand_out(brain, site):
    assert figures(site.get("/map", part="analogy"))["Ran"] == "0"
    churn = brain._desk.churn
    for _ in range(ENOUGH_RUNS):
        churn.ran(("analogy", False, False), ("goals", True, False))
    assert [part.tally.ran for part in brain.parts() if part.name == "analogy"] == [ENOUGH_RUNS]
    churn.flush()
    site.post("/map/control/switch", to="off")
    site.get("/map")
    churn.ran(("analogy", False, False))
    churn.flush()

    page = site.get("/map", part="analogy")
    assert figures(page)["Ran"] == str(ENOUGH_RUNS + 1)
    marked = {name: state for name, state in states(page).items() if state != "on"}
    assert marked == {"Analogy": "never fires", "Goals": "always fires", "Control": "off"}
    assert {flag.text for flag in page.select(".spot .flag")} == set(marked.values())
    assert len({str(shape) for shape in page.select(".spot .shape")}) == 4


@pytest.mark.slow
def test_a_switch_reaches_the_resident_hook_process(folder, tmp_path, monkeypatch, site):
    monkeypatch.setenv("CINGULUM_EMBEDDER", "off")
    monkeypatch.delenv("CINGULUM_CAPTURE", raising=False)
    with cingulum.open() as brain:
        brain.goals.add(GOAL)
    project = repository(tmp_path / "shop")

    def opening(session):
        agent = Agent("claude-code", session, project)
        return context(agent.start()) + context(agent.prompt("What is next?"))

    try:
        assert GOAL in opening("first")
        site.post("/map/goals/switch", to="off")
        said = opening("second")
        assert said and GOAL not in said
    finally:
        end_residents(folder)


def test_the_page_follows_a_switch_made_at_the_terminal(brain, site):
    site.post("/map/time/switch", to="off")
    parts = run_json("faculties", "--off", "goals", "--on", "time")
    assert [part["name"] for part in parts if not part["on"]] == ["goals"]
    assert states(site.get("/map"))["Goals"] == "off"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_rest_of_the_settings_stay_as_they_were(tmp_path, newline):
    text = '# Mine\noff = [\n  "time",  # noisy\n]\n\n# Budgets\n[perceive]\nbudget = 300  # less\n'
    kept, before = tmp_path / "dotfile.toml", text.replace("\n", newline).encode()
    kept.write_bytes(before)
    kept.chmod(0o640)
    (tmp_path / "config.toml").symlink_to(kept)
    switches.switch_in_config(tmp_path, "goals", on=False)
    assert settings.load(tmp_path).off == ("time", "goals")
    switches.switch_in_config(tmp_path, "goals", on=True)
    assert kept.read_bytes() == before and stat.S_IMODE(kept.stat().st_mode) == 0o640
    assert (tmp_path / "config.toml").is_symlink()


def test_switches_made_at_once_all_hold_and_a_broken_file_is_left_alone(tmp_path):
    configure(tmp_path, settings.STARTER_CONFIG)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda name: switches.switch_in_config(tmp_path, name, on=False), NAMES[:6]))
    assert set(settings.load(tmp_path).off) == set(NAMES[:6])
    assert (tmp_path / "config.toml").read_text().endswith(settings.STARTER_CONFIG)
    configure(tmp_path, "off = [")
    with pytest.raises(cingulum.InvalidInput):
        switches.switch_in_config(tmp_path, "goals", on=True)
    assert (tmp_path / "config.toml").read_text() == "off = ["


@pytest.mark.slow
def test_on_a_server_a_switch_is_one_owners_and_reaches_its_other_servers(tmp_path, embedder, monkeypatch):
    config = 'off = ["analogy"]\n'

    def judged(server, owner):
        with server.tenants.using(owner, actor="agent") as brain:
            brain.remember("Deploys run on Tuesdays")
            return brain.recall("When do deploys run?").confidence is not None

    with Served(tmp_path / "s", embedder, config) as one, Served(tmp_path / "s", embedder) as other:
        assert judged(one, "ada") and judged(other, "ada")
        ada = signed_in(one, one.token("ada"))
        assert states(ada.post("/map/metacognition/switch", to="off"))["Metacognition"] == "off"
        assert not judged(one, "ada") and judged(one, "bob")
        monkeypatch.setattr(switches, "LOOK_SECONDS", 0)
        assert not judged(other, "ada")

        assert not ada.get("/map", part="analogy").select("#part form")
        ada.post("/map/analogy/switch", 400, to="on")
        reader = signed_in(one, one.token("ada", "reader"))
        assert not reader.get("/map", part="goals").select("main form")
        reader.post("/map/metacognition/switch", 403, to="on")
        assert not judged(one, "ada")
        assert states(ada.post("/map/metacognition/switch", to="on"))["Analogy"] == "off"
        assert judged(one, "ada") and (one.folder / "config.toml").read_text() == config


def test_the_keyboard_switches_a_faculty_and_no_labels_collide(brain, site, tab):
    for _ in range(ENOUGH_RUNS):
        brain._desk.churn.ran(*((name, True, True) for name in NAMES))
    brain._desk.churn.flush()
    tab.goto("map")
    spots = tab.evaluate(
        """[...document.querySelectorAll(".spot")].map(spot => [spot.getAttribute("aria-label"),
        [...spot.querySelectorAll("text, .shape")].map(each => each.getBoundingClientRect().toJSON())])"""
    )
    collisions = [
        (name, other)
        for (name, its), (other, theirs) in combinations(spots, 2)
        for a in its
        for b in theirs
        if min(a["right"], b["right"]) > max(a["x"], b["x"]) and min(a["bottom"], b["bottom"]) > max(a["y"], b["y"])
    ]
    assert len(spots) == 21 and not collisions

    tab.get_by_role("link", name="Goals, always fires").press("Enter")
    tab.get_by_role("button", name="Switch off: Goals").press("Enter")
    tab.get_by_role("link", name="Goals, off").wait_for()
    assert settings.load(brain.path).off == ("goals",)
