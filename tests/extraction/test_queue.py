import threading

import pytest
from extraction.reading import proposing, read, talk, titles
from helpers import configure, files_holding
from scripted import Hang, Status

import cingulum
from cingulum.extraction import window

BEES = proposing("The user keeps bees")


def test_a_chat_is_due_every_so_many_replies_and_once_idle_even_after_a_restart(folder, scripted, embedder, clock):
    configure(folder, "[extract]\nevery = 2\n")
    options = {"embedder": embedder, "model": scripted.model, "clock": clock}
    with cingulum.open(**options) as brain:
        talk(brain, "long", "Hi.", "Hello.")
        assert not brain.extraction.after_reply("long")
        talk(brain, "long", "Thanks.", "Welcome.")
        assert brain.extraction.after_reply("long") and brain.extraction.run().turns == 4
        talk(brain, "long", "I keep bees.", "Nice.")
        assert not brain.extraction.after_reply("long")
        assert (brain.extraction.run().turns, brain.extraction.waiting()) == (0, 1)
    clock.wait(minutes=5)
    scripted.say(BEES)
    with cingulum.open(**options) as brain:
        assert titles(brain.extraction.run()) == ["The user keeps bees"]
        assert read(brain, "long").turns == 0 and len(scripted.requests) == 1


def test_a_chat_model_is_sent_nothing_unasked(reader, judged, scripted):
    talk(reader, "coding", "I keep bees.")
    reader.extraction.offer("coding", ended=True)
    assert reader.extraction.waiting() == 0
    judged.extraction.offer("coding", ended=True)
    assert (reader.extraction.run().waiting, scripted.requests) == (1, [])
    judged.capture.exclude(session="coding")
    assert (judged.extraction.run().waiting, scripted.requests) == (0, [])


def test_a_long_session_is_read_once_in_bounded_windows(reader, scripted):
    facts = [f"Shelf {number} of the larder holds the jars from the orchard." for number in range(300)]
    talk(reader, "talk", " ".join(facts[:200]), "Go on.", " ".join(facts[200:]))
    scripted.otherwise = proposing()
    assert read(reader).turns == 3
    shown = [each.messages[0][1] for each in scripted.requests]
    assert len(shown) > 3 and max(map(len, shown)) < 4300
    assert all("".join(shown).count(fact) == 1 for fact in facts)


def test_a_window_that_is_too_long_for_the_model_is_halved(reader, scripted):
    talk(reader, "talk", " ".join(f"Shelf {number} of the larder holds jam." for number in range(100)))
    too_long = Status(400, "the request exceeds the available context size")
    scripted.otherwise = lambda request: too_long if len(request.messages[0][1]) > 2500 else proposing()
    report = read(reader)
    assert (report.turns, report.failures) == (1, []) and len(scripted.requests[0].messages[0][1]) > 2500


def test_unusable_output_is_reported_retried_and_set_aside_without_blocking_the_rest(reader, scripted, clock):
    talk(reader, "talk", "I keep bees.")
    scripted.otherwise = "No facts here!"
    report = read(reader)
    assert report.failures and report.waiting == 1 and "unusable" in " ".join(reader.status().degraded)
    for minutes in (1, 4):
        assert reader.extraction.run().failures == []
        clock.wait(minutes=minutes)
        assert reader.extraction.run().failures
    clock.wait(days=9)
    assert not reader.extraction.is_due() and "--retry" in " ".join(reader.status().degraded)
    talk(reader, "talk", "I play the oboe.")
    scripted.otherwise = proposing("The user keeps bees", "The user plays the oboe")
    assert titles(read(reader)) == ["The user plays the oboe"]
    reader.extraction.retry()
    assert titles(reader.extraction.run()) == ["The user keeps bees"]
    assert reader.extraction.waiting() == 0 and reader.status().degraded == []


def test_a_model_that_is_down_is_asked_once_for_the_whole_queue_and_nothing_is_lost(reader, scripted, clock):
    for session in ("one", "other"):
        talk(reader, session, "I keep bees.")
        reader.extraction.request(session)
    scripted.say(Status(401))
    report = reader.extraction.run()
    assert (len(report.failures), report.waiting, len(scripted.requests)) == (1, 2, 1)
    clock.wait(minutes=1)
    scripted.otherwise = BEES
    assert reader.extraction.run().waiting == 0


def test_a_session_that_always_raises_holds_up_no_other(reader, scripted, clock, monkeypatch):
    def read_all_but_one(store, session, *rest, read=window.read):
        if session == "cursed":
            raise RuntimeError("unforeseen")
        return read(store, session, *rest)

    monkeypatch.setattr(window, "read", read_all_but_one)
    scripted.otherwise = BEES
    for session in ("cursed", "sound"):
        talk(reader, session, "I keep bees.")
        reader.extraction.request(session)
    for _ in range(2):
        clock.wait(minutes=1)
        with pytest.raises(RuntimeError):
            reader.extraction.run()
    assert [each.title for each in reader.memories()] == ["The user keeps bees"]
    assert reader.extraction.waiting() == 1


def test_the_daily_cap_leaves_work_waiting(folder, scripted, embedder, clock):
    configure(folder, "[model]\ndaily_tokens = 2500\n")
    scripted.otherwise = proposing()
    with cingulum.open(embedder=embedder, model=scripted.model, clock=clock) as brain:
        for number in range(6):
            talk(brain, f"talk {number}", "I keep bees.")
            brain.extraction.request(f"talk {number}")
        first = brain.extraction.run()
        assert first.failures and 0 < first.waiting < 6 and "daily cap" in " ".join(brain.status().degraded)
        clock.wait(days=1)
        assert brain.extraction.run().waiting < first.waiting


def test_a_lease_keeps_others_off_until_it_runs_out(reader, scripted, embedder, clock):
    talk(reader, "talk", "I keep bees.")
    scripted.say(Hang(), BEES)
    with cingulum.open(embedder=embedder, model=scripted.model, clock=clock) as stuck:
        worker = threading.Thread(target=read, args=(stuck,))
        worker.start()
        assert scripted.hanging.wait(30)
        assert read(reader).turns == 0
        clock.wait(minutes=2)
        assert titles(reader.extraction.run()) == ["The user keeps bees"]
        stuck.models._close()
        worker.join()
    assert reader.extraction.waiting() == 0 and reader.extraction.problems() == []


def test_a_turn_erased_while_the_model_reads_yields_nothing(reader, scripted, folder):
    talk(reader, "talk", "I keep bees.")
    scripted.say(lambda _: reader.erase("talk") and BEES)
    report = read(reader)
    assert (report.saved, report.waiting, files_holding(folder, "bees")) == ([], 0, [])


def test_erasing_a_session_takes_all_that_was_drawn_from_it(reader, scripted, folder):
    turn, _, _ = talk(reader, "private-talk", "I keep bees.", "Nice.", "I play the oboe.")
    scripted.say(proposing("The user keeps bees", "The user plays the oboe"))
    bees, oboe = read(reader, "private-talk").saved
    finding = reader.remember("Honey comes from the user's bees", sources=[bees.id])
    other = reader.remember("The kettle is blue")
    assert set(reader.erase(turn).ids) == {turn, bees.id, finding.id}
    assert files_holding(folder, "bees") == [] and reader.get(oboe.id).state == "current"
    reader.erase("private-talk")
    assert [each.id for each in reader.memories(state=None)] == [other.id]
    assert files_holding(folder, "oboe") == files_holding(folder, "private-talk") == []


def test_erasing_a_memory_offers_the_turns_that_it_came_from(reader, scripted):
    ids = talk(reader, "talk", "I keep bees.")
    scripted.say(BEES)
    assert reader.erase(read(reader).saved[0].id).quoted_by == ids


def test_a_message_that_opens_with_an_empty_clause_does_not_stop_the_queue(reader, scripted):
    talk(reader, "talk", "Remember:\nI keep bees.", "Noted.", "—maybe", "Go on.", "Note: ...", "Yes.", "I sell honey.")
    scripted.say(BEES)
    assert titles(read(reader)) == ["The user keeps bees"]
