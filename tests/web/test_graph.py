import sqlite3
from contextlib import closing
from itertools import combinations
from threading import current_thread
from typing import get_args
from urllib.parse import parse_qsl, urlsplit

import pytest
from sites import HOSTILE
from sqlalchemy import Engine, event

import cingulum
from cingulum.inside.graph import Graph, Group, Node
from cingulum.records import LinkType
from cingulum.web.graph_layout import lay_out


def grow(brain, hub, count, types=("supports", "related"), start=0):
    """Copies of the hub's row, each linked to it and naming whom it names. Later ones are stronger."""
    with closing(sqlite3.connect(brain.path / "brain.db")) as record, record:
        record.row_factory = sqlite3.Row
        row = dict(record.execute("select * from memories where id = ?", [hub]).fetchone())
        for number in range(start, start + count):
            at, type = 1000 + number, types[number % len(types)]
            copy = row | {"ordinal": at, "id": f"m{number:019}", "title": f"{row['title']} #{number}", "key": None}
            record.execute(f"insert into memories values ({', '.join('?' * len(copy))})", [*copy.values()])
            ends = (at, row["ordinal"]) if number % 4 < 3 else (row["ordinal"], at)
            link = *ends, type, (number // 8 + 1) / 1000, row["at"]
            record.execute("insert into links values ('local', ?, ?, ?, 'caller', ?, ?, 0)", link)
            named = "select owner, ?, number, name, given, role, entity from mentions where ordinal = ?"
            record.execute(f"insert into mentions {named}", [at, row["ordinal"]])


def listed(page):
    sections = page.select(".twin-narrow section")
    return {each.h2.text: [link.text for link in each.select("a.title")] for each in sections}


def follow(site, link):
    return site.get("/graph", **dict(parse_qsl(urlsplit(link["href"]).query)))


def test_links_are_worded_by_type_and_direction_and_lead_on(brain, site):
    titles = ("Deploys run every week", "The rota is on the wiki", "Backups must be green", "Lunch is at noon")
    centre, ground, need, gone = (brain.remember(title).id for title in titles)
    brain.link(ground, "supports", centre)
    brain.link(centre, "requires", need)
    brain.link(gone, "causes", centre)
    brain.forget(gone)

    page = site.get("/graph", memory=centre)
    assert listed(page) == {"Supported by": [titles[1]], "Requires": [titles[2]]}
    middle = int(page.select_one(".centre").parent["x"])
    drawn = {each.select_one(".verb").text: each.select_one(".node") for each in page.select(".branch")}
    assert int(drawn["supports"].parent["x"]) < middle < int(drawn["requires"].parent["x"])
    assert listed(follow(site, drawn["requires"])) == {"Required by": [titles[0]]}
    assert listed(follow(site, page.find("a", string="Requires"))) == {"Requires": [titles[2]]}
    assert page.svg.decode() == site.get("/graph", memory=centre).svg.decode()


def test_what_was_replaced_says_so(brain, site):
    old = brain.remember("The office is in Leeds").id
    new = brain.remember("We work from home", replaces=old).id
    assert "outdated" in site.get("/graph", memory=new).select_one(".branch.replaces .node").text
    assert listed(site.get("/graph", memory=old))["Replaced by"] == ["We work from home"]


def test_an_entity_is_found_by_any_part_of_its_name_in_any_scope(brain, site):
    assert "Nothing is linked yet" in site.get("/graph").text
    first = brain.remember("Priya Nair owns the billing service", scope="shop").id
    second = brain.remember("Priya Nair works with Tomas Berg", scope="shop").id
    brain.link(first, "supports", second)
    start = site.get("/graph")
    assert start.select_one("#named bdi").text == "Priya Nair" and len(start.select("#linked li")) == 2

    for name in ("pri", "NAIR", " priya  n"):
        (found,) = site.get("/graph", name=name).select("#named a")
        assert listed(follow(site, found)) == {
            "Named in": ["Priya Nair works with Tomas Berg", "Priya Nair owns the billing service"],
            "Named with": ["Tomas Berg"],
        }
    assert listed(site.get("/graph", memory=first))["Names"] == ["Priya Nair"]
    assert not site.get("/graph", name="%").select("#named")
    brain.forget(second)
    assert not site.get("/graph", name="Tomas").select("#named")


@pytest.mark.parametrize("only", ["related.both", "names.in"])
def test_more_reaches_every_link_once_and_the_strongest_first(brain, site, only):
    hub = brain.remember("Priya Nair owns the billing service").id
    grow(brain, hub, 60)
    centre = {"memory": hub} if only == "related.both" else {"entity": brain.entities.find("Priya")[0].id}
    whole = site.get("/graph", **centre)
    assert len(whole.select("svg a.node")) <= 14 and whole.select("svg .more")
    page, seen = site.get("/graph", only=only, **centre), []
    while True:
        seen += [int(title.partition("#")[2] or -1) for titles in listed(page).values() for title in titles]
        if not (more := page.select_one("svg .more")):
            break
        page = follow(site, more)
    assert seen == list(range(59, 0, -2) if only == "related.both" else range(59, -2, -1))


def steps(brain, read):
    """SQLite's own count of its work, in tens of instructions."""
    asked, counted, asker = [], [], current_thread()

    def note(connection, cursor, statement, parameters, *_):
        if current_thread() is asker:
            asked.append((statement, parameters))

    event.listen(Engine, "before_cursor_execute", note)
    try:
        read()
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    with closing(sqlite3.connect(brain.path / "brain.db")) as record:
        record.set_progress_handler(lambda: counted.append(1), 10)
        for each in asked:
            record.execute(*each).fetchall()
    return len(counted)


def test_a_hub_of_five_thousand_costs_no_more_than_one_of_five_hundred(folder):
    with cingulum.open(embedder="off") as brain:
        rare = brain.remember("Tomas Berg leads the audit").id
        hub = brain.remember("Priya Nair owns the billing service").id
        graph = brain._reach().part(Graph)
        priya, tomas = (graph.find(name)[0].id for name in ("Priya", "Tomas"))
        reads = [
            *(lambda id=id: graph.of_memory(id) for id in (hub, rare)),
            *(lambda id=id: graph.of_entity(id) for id in (priya, tomas)),
            lambda: graph.of_memory(hub, "related.both", "0.03_1240"),
            lambda: graph.of_entity(priya, "names.in", "0_1240"),
            graph.often_named,
            graph.well_linked,
        ]
        grow(brain, hub, 500)
        small = [steps(brain, read) for read in reads]
        grow(brain, hub, 4500, start=500)
        assert [steps(brain, read) for read in reads] == pytest.approx(small, rel=0.3)
        assert [node.title for node in graph.find("tom")] == ["Tomas Berg"]


def test_the_same_reads_work_on_postgresql(postgres):
    with cingulum.open(postgres, embedder="off") as brain:
        one, other = (brain.remember(f"Priya Nair {does}").id for does in ("owns billing", "likes tea"))
        brain.link(one, "supports", other, 0.3)
        graph = brain._reach().part(Graph)
        (priya,) = graph.find("nair")
        assert graph.often_named() == [priya] and len(graph.well_linked()) == 2
        assert graph.of_memory(one, "supports.out", "0.5_9").groups[0].nodes[0].id == other
        assert [node.id for node in graph.of_entity(priya.id, "names.in", "0_99").groups[0].nodes] == [other, one]


@pytest.mark.parametrize("each", [1, 3, 12])
def test_no_two_boxes_overlap_or_leave_the_drawing(each):
    groups = [
        Group(type, way, [Node("entity" if at % 3 else "memory", "", "", "")] * each, "" if at % 2 else None)
        for at, type in enumerate(get_args(LinkType))
        for way in ("in", "out", "both")
    ]
    for some in (groups[:1], groups[:5], groups):
        drawing = lay_out(some)
        boxes = [drawing.centre, *(box for it in drawing.branches for box in (it.label, it.more, *it.boxes) if box)]
        assert all(0 <= box.x - drawing.x <= drawing.width - box.width for box in boxes)
        assert all(0 <= box.y <= drawing.height - box.height for box in boxes)
        for a, b in combinations(boxes, 2):
            assert a.x + a.width <= b.x or b.x + b.width <= a.x or a.y + a.height <= b.y or b.y + b.height <= a.y


def test_a_bad_address_is_told_so(brain, site):
    id = brain.remember("Deploys run every week").id
    site.get("/graph", 404, memory="m" * 20)
    site.get("/graph", 404, entity="p" * 20)
    for after in ("x", "nan_1", f"1_{10**30}"):
        site.get("/graph", 400, memory=id, only="related.both", after=after)


def test_hostile_and_long_labels_stay_text_and_the_keyboard_recentres(brain, site, tab):
    centre, far = brain.remember(HOSTILE).id, brain.remember(f"{'語' * 200} {HOSTILE}").id
    brain.link(centre, "causes", far)
    assert HOSTILE in site.get("/graph", memory=centre).select_one(".branch .words").text
    assert HOSTILE in site.get("/graph").text and HOSTILE in site.get("/graph", name=HOSTILE).text

    tab.goto(f"graph?memory={centre}")
    node = tab.locator(".branch.causes .node")
    box, words = node.bounding_box(), node.locator(".words").bounding_box()
    assert words["width"] < box["width"] and words["height"] < box["height"]
    node.press("Enter")
    tab.wait_for_url(f"**memory={far}")
    tab.set_viewport_size({"width": 390, "height": 800})
    assert not tab.locator(".graph").is_visible() and tab.get_by_role("heading", name="Caused by").is_visible()
