from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from helpers import when

from cingulum import InvalidInput, Memory, NotFound, ToolCall, ToolResult, Turn
from cingulum.intake.changes import retire
from cingulum.intake.remember import admit_imported
from cingulum.store import catalogue, erase, feed, lookup, memories, schema, shelf, undo
from cingulum.store.rows import new_id, to_memory
from cingulum.store.store import Store
from cingulum.store.write import Operation

NOW = when("2025-06-01T12:00:00.123456")


def memory(title, **more):
    given = {"kind": "fact", "about": "project", "origin": "agent", "standing": "unreviewed", "at": NOW} | more
    return Memory(id=new_id("m"), title=title, written_at=NOW, **given)


def writing(store, action="remember", actor="ana"):
    return store.write(Operation(action, actor), NOW)


def keep(store, title, replaces=None, actor="ana", **more):
    with writing(store, actor=actor) as write:
        memories.add(write, kept := memory(title, **more))
        if replaces:
            retire(write, memories.with_id(write, replaces), memories.with_id(write, kept.id), kept.at)
    return kept.id


def say(store, session, *turns):
    with writing(store, "import") as write:
        return shelf.append(write, session, [shelf.Arriving(turn, "") for turn in turns])


def get(store, id):
    return to_memory(lookup.resolve(store, id).row)


def forget(store, id, actor="ana"):
    with writing(store, "forget", actor) as write:
        undo.forget(write, lookup.resolve(store, id))


def take_back(store, operation=None):
    return undo.undo(store, operation, "ana", NOW, lambda changed: None)


def remove(store, id):
    with store.write(Operation("erase", "ana", deliberate=False), NOW) as write:
        erase.erase(write, [lookup.resolve(store, id)])


def test_a_memory_comes_back_as_it_went_in(store):
    original = memory("Café 用户", body="two\nlines", scope="a:b", at=when("1961-04-12T06:07"))
    with writing(store) as write:
        memories.add(write, original)
    assert get(store, original.id) == get(store, original.id[:8]) == original


def test_the_shelf_keeps_turns_verbatim_and_in_order(store):
    calling = Turn("assistant", "", NOW, "Look first.", [ToolCall("shell", '{"command": "ls"}', "c1")])
    say(store, "s", Turn("user", "  list\r\nfiles ", NOW), calling)
    say(store, "s", Turn("tool", tool_results=[ToolResult("no such folder", False, "c1")]))
    first, second, third = shelf.read(store, "s")
    assert (first.text, first.at, first.position) == ("  list\r\nfiles ", NOW, 0)
    assert (second.thinking, list(second.tool_calls)) == (calling.thinking, calling.tool_calls)
    assert third.tool_results == (ToolResult("no such folder", False, "c1"),)
    assert shelf.session(store, "s").turns == 3


def test_a_keyed_write_is_stored_once(store):
    turn = Turn("user", "hello", key="k")
    first, again = say(store, "s", turn, turn)
    assert (first.added, again.added, again.id) == (True, False, first.id)
    assert say(store, "s", turn) == [(first.id, False)]
    with writing(store) as write:
        assert admit_imported(write, memory("One wording"), "key")
        assert not admit_imported(write, memory("Another wording"), "key")


def test_a_write_that_fails_leaves_no_row_and_no_feed_entry(store):
    with pytest.raises(NotFound), writing(store) as write:
        memories.add(write, memory("Orphan"))
        lookup.resolve(store, "missing")
    assert not list(memories.every(store))
    assert feed.head(store).feed == 0


def test_concurrent_writers_number_the_feed_without_gaps(store):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: keep(store, f"Fact {number}"), range(40)))
    assert feed.after(store, 0, 100) == (40, list(range(1, 41)))


def test_one_actors_changes_undo_to_the_start(store):
    old = keep(store, "The port is 80")
    new = keep(store, "The port is 443", replaces=old)
    forget(store, new)
    assert [version.memory.state for version in memories.history(store, old)] == ["current", "outdated"]
    states = []
    for _ in range(3):
        take_back(store)
        states.append((get(store, old).state, get(store, new).state))
    assert states == [("outdated", "current"), ("current", "forgotten"), ("forgotten", "forgotten")]
    with pytest.raises(NotFound):
        take_back(store)


def test_undo_skips_what_someone_else_changed_since(store):
    mine = keep(store, "Mine")
    theirs = keep(store, "Theirs", replaces=mine, actor="bo")
    undone = take_back(store)
    assert (undone.restored, undone.skipped) == ([], [mine])
    assert get(store, theirs).state == "current"


def test_an_undo_can_be_undone_once(store):
    id = keep(store, "Keep me")
    undone = take_back(store)
    with pytest.raises(InvalidInput, match="already"):
        take_back(store, undone.undid)
    take_back(store, undone.operation)
    assert get(store, id).state == "current"
    assert take_back(store).undid == undone.undid


def test_an_undone_import_can_be_made_again_but_a_forgotten_turn_stays_so(store):
    turns = Turn("user", "one", key="1"), Turn("user", "two", key="2")
    say(store, "s", *turns)
    take_back(store)
    assert shelf.newest(store) == []
    first, _ = say(store, "s", *turns)
    forget(store, first.id)
    say(store, "s", *turns)
    assert [turn.text for turn in shelf.read(store, "s")] == ["two"]


def test_origin_is_permanent(store):
    id = keep(store, "Written by an agent")
    with writing(store) as write:
        memories.revise(write, memories.with_id(write, id), replace(get(store, id), origin="person"))
    assert get(store, id).origin == "agent"


def test_erase_leaves_no_row_with_the_text_and_an_import_cannot_bring_it_back(store):
    id = keep(store, "Quokka facts")
    forget(store, id)
    turn = Turn("user", "Quokka talk", key="k")
    say(store, "s", turn)
    assert len(erase.quoting(store, "quokka TALK.")) == 1
    remove(store, id)
    remove(store, "s")
    assert store.database.purge()
    assert "Quokka" not in str([store.rows(table.select()) for table in schema.metadata.tables.values()])
    assert say(store, "s", turn) == [(None, False)]
    with writing(store) as write:
        assert not admit_imported(write, memory("Quokka facts"), "another key")
    with pytest.raises(NotFound):
        take_back(store)


def test_owners_never_see_or_change_each_others_rows(store):
    other = Store.open(store.database, "someone else")
    id = keep(store, "Private")
    say(store, "s", Turn("user", "ours", key="k"))
    say(other, "s", Turn("user", "theirs", key="k"))
    with pytest.raises(NotFound):
        lookup.resolve(other, id)
    assert [entry.item.text for entry in feed.entries(other, [1, 2]).values()] == ["theirs"]
    assert catalogue.totals(other).scopes == {"": 1}
    take_back(other)
    remove(other, "s")
    assert [turn.text for turn in shelf.read(store, "s")] == ["ours"]
    assert get(store, id).state == "current"


def test_a_handle_sees_its_scope_and_ancestors_and_never_a_sibling(store):
    for scope in ("", "acme", "acme:web", "acme:web:billing", "acme:api", "acme:webs"):
        keep(store, "Same words", scope=scope)
    reader = store.seen_from("acme:web")
    assert {each.scope for each in memories.newest(reader, None, None, None, 10)} == {"", "acme", "acme:web"}
    assert set(feed.entries(reader, range(1, 7))) == {1, 2, 3}
