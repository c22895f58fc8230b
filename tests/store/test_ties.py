"""Links, entities, marks on turns and the queries for upkeep, on both engines."""

from helpers import when

from cingulum import Memory, Turn
from cingulum.intake import changes, stale
from cingulum.intake.entities import note
from cingulum.store import due, entities, erase, links, lookup, memories, schema, shelf, undo
from cingulum.store.links import Edge
from cingulum.store.rows import new_id, to_trace
from cingulum.store.write import Operation

THEN, NOW = when("2025-01-01T12:00"), when("2025-06-01T12:00:00.123456")


def writing(store):
    return store.write(Operation("change", "ana"), NOW)


def keep(store, *titles, kind="fact"):
    given = {"kind": kind, "about": "project", "origin": "agent", "standing": "unreviewed", "at": THEN}
    with writing(store) as write:
        ordinals = [memories.add(write, Memory(id=new_id("m"), title=each, written_at=NOW, **given)) for each in titles]
        return list(map(memories.with_ordinals(write, ordinals).get, ordinals))


def take_back(store, operation=None):
    return undo.undo(store, operation, "ana", NOW, lambda changed: None)


def test_links_and_strengths_are_undone_and_redone_unless_they_have_changed(store):
    one, other = keep(store, "One", "Other")
    edges = [
        Edge(one.ordinal, other.ordinal, *how, 0.9, NOW)
        for how in (("contradicts", "caller"), ("related", "gate"), ("related", "use"))
    ]
    with writing(store) as write:
        for edge in edges:
            links.put(write, edge)
        memories.set_trace(write, one.ordinal, to_trace(one)._replace(rehearsed_at=NOW, helped=1), undoable=True)
    assert [links.disputes(store, 9), links.unchecked(store, 0.5, 9), list(links.learned(store))] == [
        [each] for each in edges
    ]
    assert [row.id for row in due.worth_replaying(store, 0.5)] == [one.id]
    undone = take_back(store)
    assert not links.touching(store, [other.ordinal]) and not due.worth_replaying(store, 0.5)
    redone = take_back(store, undone.operation)
    with writing(store) as write:
        links.put(write, edges[0]._replace(weight=0.2), undoable=False)
    assert take_back(store, redone.operation).skipped == [one.id]
    assert [link.weight for link in links.outgoing(store, [one.ordinal])[one.ordinal]] == [0.2]


def test_an_erase_takes_a_memorys_links_names_and_marks(store):
    old, new = keep(store, "The port of Ana Silva is 7070", "The port of Ana Silva is 7171")
    with writing(store) as write:
        note(write, new)
        changes.retire(write, old, new, NOW)
        links.put(write, Edge(old.ordinal, new.ordinal, "related", "caller", 1, NOW))
        shelf.append(write, "s", [shelf.Arriving(Turn("user", old.title, THEN), "")])
        stale.mark_new_turns(write, list(write.changed), THEN)
    assert [turn.newer for turn in shelf.read(store, "s")] == [new.id]
    assert [row.name for row in entities.seen(store)] == ["Ana Silva"]
    with writing(store) as write:
        erase.erase(write, [lookup.resolve(store, new.id)])
    assert [turn.state for turn in shelf.read(store, "s")] == ["current"]
    assert not any(store.rows(store.select(table)) for table in (schema.links, schema.mentions, schema.undo_rows))


def test_what_is_due_is_counted(store):
    (status,) = keep(store, "The relay is down", kind="status")
    store.try_writing()
    assert [row.id for row in (*due.lapsed(store, NOW), *due.uncompared(store, 0, 9))] == [status.id] * 2
    assert (due.current_count(store), due.quarantined_count(store), due.written_since(store, "agent", NOW)) == (1, 0, 1)
