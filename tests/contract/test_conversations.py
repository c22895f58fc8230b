from datetime import datetime, timedelta

from helpers import ids, when

from cingulum import Evidence, ToolCall, ToolResult, Turn


def test_the_shelf_keeps_a_conversation_word_for_word(brain):
    at = when("2024-02-03T10:00")
    turns = [
        Turn("user", "  Why does the invoice job\ncrash?  ", at, key="first"),
        Turn("assistant", "", at, thinking="Look at the log.", tool_calls=(ToolCall("Bash", '{"c": "tail"}', "c1"),)),
        Turn("tool", "", at, tool_results=(ToolResult("KeyError: currency", False, "c1"),)),
        Turn("assistant", "An invoice has no currency.", at),
    ]
    recorded = brain.record("talk", iter(turns), source="editor")
    memory = brain.remember("The invoice job runs hourly").id
    assert brain.record("talk", turns[:1]) == recorded[:1] and recorded.operation

    def said(turn):
        return turn.speaker, turn.text, turn.at, turn.thinking, turn.tool_calls, turn.tool_results

    assert list(map(said, brain.read("talk").turns)) == list(map(said, turns))
    page = brain.read("talk", start=1, limit=2)
    assert ([turn.id for turn in page.turns], page.next) == (recorded[1:3], 3)
    assert [(each.id, each.source, each.turns) for each in brain.sessions()] == [("talk", "editor", 4)]

    question = "why did the invoice job crash?"
    quotes = brain.recall(question, within="turns").hits
    assert recorded[0] in [hit.id for hit in quotes] and {(hit.session, hit.label) for hit in quotes} == {
        ("talk", "quote")
    }
    assert ids(brain.recall(question, within="memories", task="billing")) == [memory]
    assert brain.episode("when the invoice job crashed").transcript.session.id == "talk"
    assert brain.recall("what is the capital of Mongolia?").verdict != "answer"


def test_perceive_offers_a_memory_once_and_audit_checks_the_reply(brain):
    brain.remember("Deploys go through the staging cluster first", origin="person")
    assert "staging cluster" in brain.perceive("how do we deploy to the cluster?", session="s").text
    assert "staging cluster" not in brain.perceive("how do we deploy to the cluster?", session="s").text

    failed = [Evidence(action="make deploy", output="Error 2", ok=False)]
    assert brain.audit("Deployed and working.", session="s", evidence=failed)[0].kind == "claim"
    passed = [Evidence(action="pytest", output="12 passed", ok=True)]
    assert "claim" not in [each.kind for each in brain.audit("The tests pass.", session="s", evidence=passed)]


def test_sleep_expires_a_status_and_can_be_undone(brain):
    status = brain.remember("The build is red today", kind="status").id
    for fact in ("Money is stored as cents", "The office closes at six", "Backups run nightly"):
        brain.remember(fact)
    later = datetime.now().astimezone() + timedelta(days=30)
    assert brain.sleep(later, dry_run=True).expired == [status]
    assert brain.get(status).state == "current"
    night = brain.sleep(later)
    assert brain.get(status).state == "outdated"
    brain.undo(night.operation)
    assert brain.get(status).state == "current"


def test_goals_and_working_memory_are_shared_between_handles(brain, open_brain):
    other, due = open_brain(), when("2099-01-01T12:00")
    goal = brain.goals.add("Ship the billing rewrite", due=due)
    assert [(each.id, each.due) for each in other.goals.list()] == [(goal.id, due)]
    assert type(other.goals.finish(goal.id, origin="person")) is type(goal)
    assert not brain.goals.list() and len(brain.goals.list(closed=True)) == 1

    brain.working.hold("s", "The failing test is test_refund")
    assert [slot.text for slot in other.working.slots("s")] == ["The failing test is test_refund"]
