"""Build a made-up brain to look round: `python examples/sample.py FOLDER`, then `cingulum --brain FOLDER ui`."""

import json
import sys
import tomllib
from datetime import datetime, timedelta
from pathlib import Path

import cingulum
from cingulum import Link, ToolCall, ToolResult, Turn

STORY = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
TODAY = datetime.now().astimezone()


class Clock:
    now = TODAY - timedelta(days=61)

    def __call__(self):
        return self.now

    def go(self, ago, minutes=0):
        self.now = (TODAY - timedelta(days=ago)).replace(hour=10, minute=0) + timedelta(minutes=minutes)


def converse(id, scope, exchanges):
    for said, commands, reply in exchanges:
        agent.perceive(said, id, scope=scope)
        turns = [Turn("user", said)]
        for number, (command, output, ok) in enumerate(commands):
            call = f"{len(said)}-{number}"
            turns.append(Turn("assistant", tool_calls=[ToolCall("Bash", json.dumps({"command": command}), call)]))
            turns.append(Turn("tool", tool_results=[ToolResult(output, ok, call)]))
        ids = agent.record(id, [*turns, Turn("assistant", reply)], scope=scope, source="claude-code")
        messages.setdefault(id, []).append(ids[0])
        agent.audit(reply, id, scope=scope)
        clock.now += timedelta(minutes=4)
    agent.conclude(id)


def remember(name="", by="agent", scope="", links=None, replaces=None, verify=False, pin=False, **memory):
    named[name] = (
        (person if by == "person" else agent)
        .remember(
            **memory,
            origin=by,
            scope=scope,
            replaces=replaces and named[replaces],
            links=[Link(type, named[target]) for target, type in (links or {}).items()],
            sources=messages[memory["session"]][1:2] if by == "extractor" else (),
        )
        .id
    )
    if verify or pin:
        (person.review.pin if pin else person.review.verify)(named[name])


def edit(name, by="agent", **changes):
    (person.review.correct if by == "person" else agent.edit)(named[name], **changes)


def plan():
    person.core.write("identity", "You are a calm, exact pair programmer. Say when you are unsure.")
    person.core.write("team", "Four people build the shop and the trails app. Stand-up is at 09:30, Lisbon time.")
    steps = ["Store the balance", "Redeem a card at checkout", "Email the card to its recipient"]
    goal = person.goals.add("Ship gift cards", due="in two weeks", steps=steps, scope="shop", origin="person")
    person.goals.finish(goal.steps[0].id, origin="person")
    person.goals.add("Publish the trails beta", priority="high", due="in 30 days", scope="trails", origin="person")
    person.goals.add("Read a novel in Japanese", priority="low", origin="person")
    person.intentions.add("Buy a birthday present for Ana", at="in 9 days", origin="person")
    person.intentions.add("Update the changelog", when="I deploy to production", scope="shop", origin="person")
    person.skills.write(
        "check-migrations",
        "Try the pending database migrations on staging before a review.",
        steps=[("Apply them to staging.", "make staging-migrate"), ("Run the tests.", "pytest tests/db")],
        check=("None is pending.", "make migrations-pending"),
        origin="person",
    )
    agent.routines.suggest("Summarise the open pull requests", "weekdays at 9")


if len(sys.argv) != 2 or any(Path(sys.argv[1]).glob("*")):
    sys.exit("usage: python examples/sample.py FOLDER, which must be new or empty")

clock, named, messages = Clock(), {}, {}
with (
    cingulum.open(sys.argv[1], clock=clock) as agent,
    cingulum.open(sys.argv[1], clock=clock, actor="person") as person,
):
    acts = {"conversations": converse, "memories": remember, "edits": edit}
    timeline = [(each.pop("ago"), act, each) for part, act in acts.items() for each in STORY[part]]
    for number, (ago, act, each) in enumerate(sorted(timeline, key=lambda entry: -entry[0])):
        clock.go(ago, minutes=0 if act is converse else 15 + number)
        act(**each)
    clock.go(1, minutes=180)
    plan()
    clock.now = max(clock.now, TODAY - timedelta(hours=6))
    agent.sleep()
    status = agent.status()
print(f"{status.memories} memories and {status.sessions} conversations are in {sys.argv[1]}")
