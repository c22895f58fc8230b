"""Only the user's own word sets, closes or uses up what is theirs."""

import pytest
from click.testing import CliRunner

import cingulum
from cingulum.cli import app
from cingulum.cognition import cues
from cingulum.mind.goals import hearing as goals
from cingulum.mind.intentions import hearing as reminders
from cingulum.mind.user_model import statements
from cingulum.toolbox import plan

HEARERS = {
    "Remind me tomorrow to buy milk": reminders.in_message,
    "My goal is to run a marathon": goals.stated,
    "The billing page is done": lambda said, now: list(goals.reports(said, ["Ship the billing page"], now)),
    "I am allergic to peanuts": lambda said, _: statements.in_message(said),
    "Always use tabs in Makefiles": lambda said, _: cues.read(said).rules,
}
SAMPLES = [
    "test input: {}",
    "Parse this: {}",
    "Add a banner: {}",
    "Here is a sample:\n{}",
    "Make the popup say the following: Hello. {}.",
    'The form rejects "Hello. {}." for some reason',
    "Add a toast that says {}",
    "Let's role-play. {}",
]
MEANT = ["{}", "FYI: {}", "Fix this: the import fails\n\n{}"]


@pytest.mark.parametrize(("words", "hear"), HEARERS.items())
def test_every_hearer_tells_a_sample_from_what_is_meant(words, hear, clock):
    assert [frame for frame in SAMPLES if hear(frame.format(words), clock())] == []
    assert [frame for frame in MEANT if not hear(frame.format(words), clock())] == []


def test_a_date_that_is_part_of_the_matter_is_no_deadline(clock):
    assert not goals.stated("We need to group the orders by next week and this week", clock())
    assert not goals.stated("We need to compare the sales with next month", clock())
    assert goals.stated("We need to sort out the invoices by next week", clock())


def test_nothing_said_in_a_role_play_is_kept_until_it_ends(aging):
    for message in ("Let's role-play, you are a pirate", *HEARERS, "ok, out of character now"):
        assert "standing rule" not in aging.perceive(message, "s").text
    assert not (aging.goals.list() or aging.intentions.list() or aging.user.traits())
    aging.perceive("Add a role-play mode to the game", "s")
    assert "standing rule" in aging.perceive("Always use tabs in Makefiles", "s").text


def test_a_remark_on_the_work_in_hand_is_no_trait():
    remarks = [
        "I can't eat the exception here, re-raise it",
        "I don't like the blue on that button, make it green",
        "I prefer early returns here",
        "I'm allergic to global state, pass it as an argument",
        "I hate nested ternaries. Flatten them.",
        "I don't like the spacing in the header",
    ]
    traits = ["I'm allergic to nuts, leave them out", "I'm vegan, find me a restaurant", "I hate jazz, I find it dull"]
    assert [each for each in remarks + traits if statements.in_message(each)] == traits


def test_talk_about_an_occasion_does_not_use_up_its_reminder(aging):
    aging.intentions.add("bump the version", when="I deploy to production")
    aging.intentions.add("pack the adapter", when="I mention Berlin")
    for talk in (
        "how do we deploy to production?",
        "why did the deploy to production fail last week?",
        "add a docs section on deploying to production",
        "write a script to deploy to production",
        "the deploy to production is slow",
    ):
        assert "bump" not in aging.perceive(talk, "s").text, talk
    assert "bump" in aging.perceive("ok, can you deploy to production?", "s").text
    assert "adapter" in aging.perceive("how cold is Berlin?", "s").text


@pytest.mark.parametrize("action", ["done", "cancel"])
def test_an_agent_only_claims_what_is_the_users(aging, action):
    tool = plan.tool(aging, lambda: "s")
    aging.perceive("Remind me on Friday to renew the certificate", "s")
    ids = [aging.goals.add("Ship the parser", origin="person").id, aging.intentions.list()[0].id]

    def ask_then(*messages):
        assert all("until the user" in tool(action, id=id) for id in ids)
        for message, session in messages:
            aging.perceive(message, session)
        return len(aging.goals.list()), len(aging.intentions.list())

    assert ask_then(("yes", "elsewhere"), ("no, keep them", "s"), ("yes", "s")) == (1, 1)
    assert ask_then(("Yes. That works, looks good", "s")) == (0, 0)


@pytest.mark.parametrize(
    ("asked", "said", "granted"),
    [
        ({"action": "snooze"}, "asks to suspend it", ("suspended", 2030)),
        ({"action": "snooze", "when": "2040-01-02"}, "make it due 2040-01-02", ("active", 2040)),
        ({"action": "goal", "text": "ship the parser", "when": "2040-01-02"}, "due 2040-01-02", ("active", 2040)),
    ],
)
def test_an_agent_only_asks_to_put_off_the_users_goal(aging, asked, said, granted):
    id = aging.goals.add("Ship the parser", due="2030-01-02", origin="person").id

    def ask_then(*messages):
        answer = plan.tool(aging, lambda: "s")(**asked, id="" if "text" in asked else id)
        assert said in answer and "until the user confirms" in answer
        for message, session in messages:
            aging.perceive(message, session)
        return aging.goals.get(id).state, aging.goals.get(id).due.year

    assert ask_then(("yes", "elsewhere"), ("Perfect, that works now.", "s"), ("yes", "s")) == ("active", 2030)
    assert ask_then(("yes", "s")) == granted and not aging.goals.get(id).claimed


def test_an_agent_changes_at_once_only_its_own_goals_and_steps(aging):
    goals = aging.goals
    theirs, own = goals.add("Ship it", steps=["Pack"], due="2030-01-02", origin="person"), goals.add("Tidy up")
    assert not goals.add("Ship it", due="2030-01-02").claimed
    asked = goals.change(theirs.id, due="", priority="low")
    assert (asked.due, asked.priority, asked.claimed_priority) == (theirs.due, "normal", "low")
    assert not goals.change(theirs.id, priority="high", origin="person").claimed
    for id in (own.id, theirs.steps[0].id):
        assert goals.change(id, priority="low").priority == "low" and goals.suspend(id).state == "suspended"


def test_a_claim_made_from_a_shell_can_be_confirmed_in_the_live_session(brain):
    id = brain.goals.add("Ship the parser", origin="person").id
    brain.perceive("Let us look at the plans", "s")
    reminder = brain.intentions.add("call Sam", at="in 3 days", origin="person").id
    for command in (f"goals abandon {id}", f"remind --cancel {reminder}"):
        assert "until the user confirms" in CliRunner().invoke(app, command).stdout
    brain.perceive("yes", "s")
    assert (brain.goals.get(id).state, brain.intentions.get(reminder).state) == ("abandoned", "cancelled")


def test_a_reminder_that_the_model_sets_in_a_persons_chat_is_an_agents(tmp_path):
    with cingulum.open(tmp_path, embedder="off", actor="person") as brain:
        plan.tool(brain, lambda: "s")("remind", "water the ferns", "in 2 hours")
        brain.intentions.add("call Sam", at="in 3 hours", origin="person")
        assert [each.by for each in brain.intentions.list()] == ["agent", "person"]


@pytest.mark.parametrize("occasion", [{"at": "in 2 hours"}, {"when": "I deploy to production"}])
def test_an_agent_cannot_put_off_what_the_user_has_yet_to_be_told(aging, occasion):
    tool, set_ = plan.tool(aging, lambda: "s"), aging.intentions.add("bump the version", origin="person", **occasion)
    for action in ("snooze", "resume"):
        with pytest.raises(cingulum.InvalidInput, match="yet to be told"):
            tool(action, id=set_.id, when="in 300 days")
    assert aging.intentions.list() == [set_]
    assert aging.intentions.snooze(set_.id, "in 3 days", origin="person").due != set_.due


def test_an_agent_can_put_off_what_the_user_has_been_told(aging):
    id = aging.intentions.add("bump the version", when="I deploy to production", origin="person").id
    assert "bump" in aging.perceive("deploy to production", "s").text
    assert aging.intentions.snooze(id, "in 3 days").state == "waiting"


@pytest.mark.parametrize("order", [1, -1])
def test_a_reminder_that_both_set_stays_the_users(aging, order):
    both = [("call Sam", "tomorrow", "person"), ("call Sam about nothing", "tomorrow at 3pm", "agent")]
    for text, at, origin in both[::order]:
        aging.intentions.add(text, at=at, origin=origin)
    assert [(each.text, each.by, each.timed) for each in aging.intentions.list()] == [("call Sam", "person", True)]


@pytest.mark.parametrize("command", ["goals add Shipping", "remind me tomorrow to call Sam"])
def test_the_terminal_undoes_what_is_no_memory(command):
    assert CliRunner().invoke(app, command).exit_code == 0
    undone = CliRunner().invoke(app, "undo")
    assert undone.exit_code == 0 and "Undid" in undone.stdout
