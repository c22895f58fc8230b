import pytest
from helpers import configure, files_holding, run, run_json

import cingulum
from cingulum import Turn
from cingulum.mind.user_model import statements
from cingulum.toolbox import think

NUTS = "I have a severe peanut allergy."
DINNER = "Which dishes would you recommend in Bangkok?"
OTHERS = ["I can't stand horror films.", "I never fly, as it terrifies me.", "I prefer linen to synthetic fabrics."]


def texts(brain, **options):
    return [each.text for each in brain.user.traits(**options)]


@pytest.mark.parametrize("off", [False, True])
def test_a_shelved_taste_meets_a_request_that_shares_no_word(folder, embedder, off):
    configure(folder, 'off = ["user_model"]' * off)
    with cingulum.open(embedder=embedder) as brain:
        nuts, *_ = brain.record("long ago", [Turn("user", each) for each in (NUTS, *OTHERS)])
        brain.record("yesterday", [Turn("user", "Rename the module"), Turn("assistant", "Renamed.")])
        brain.record("today", [Turn("user", "Sort the imports"), Turn("assistant", "Sorted.")])
        context = brain.perceive(DINNER, "s")
        assert ([hit.id for hit in context.hits] == [nuts]) is not off and (NUTS in context.text) is not off
        assert "About the user" not in brain.perceive("What is the best way to mock a clock in pytest?", "t").text
        if off:
            with pytest.raises(cingulum.InvalidInput, match="switched off"):
                brain.user.traits()


@pytest.mark.parametrize(
    ("message", "sort"),
    [
        ("I'm vegetarian, so what can I cook?", "taste"),
        ("Honestly I don't drink alcohol.", "taste"),
        ("I'm new to Rust.", "knowledge"),
        ("I've always wanted to see the northern lights.", "wish"),
        ("I'm so stressed today.", "mood"),
        ("My sister loves sushi.", None),
        ('Tom said "I hate jazz" yesterday.', None),
        ("She told me, I hate jazz.", None),
        ("> I love opera\nWho wrote that?", None),
        ("Here is the email from Ann:\nHi all. I am allergic to shellfish.", None),
        ("Translate into French: I love cheese.", None),
        ("Suppose I'm vegan. I hate tofu.", None),
        ("If I were rich I would only fly first class.", None),
        ("Act as a pirate. I love rum.", None),
        ("I love anchovies. Just kidding.", None),
        ("Do I like olives?", None),
        ("I like that approach.", None),
        ("I prefer the second option.", None),
    ],
)
def test_only_what_the_user_says_of_themselves_counts(message, sort):
    assert [each.sort for each in statements.in_message(message)] == [sort] * bool(sort)


def test_the_assistant_other_people_and_role_play_are_not_the_user(brain):
    brain.record("a", [Turn("assistant", "I love sonnets."), Turn("Ann", "I hate jazz."), Turn("tool", "I love tea.")])
    play = ["Let's role-play a tavern scene.", "I love mead.", "OK, stop the role-play now.", "I dislike beer."]
    brain.record("b", [Turn("user", each) for each in (*play, "I adore eels.", "Just kidding!")])
    for message in ("Let's role-play a duel.", "I hate swords."):
        brain.perceive(message, "c")
    for message in ("I adore snails.", "just kidding"):
        brain.perceive(message, "d")
    brain.remember("The user's brother prefers trains", about="user")
    brain.remember("Prefers window seats", about="user", origin="person")
    assert {(each.text, each.label) for each in brain.user.traits()} == {
        ("I dislike beer.", "quote"),
        ("Prefers window seats", "solid"),
    }


def test_a_live_message_is_noted_once_redacted_and_only_where_allowed(brain, folder):
    key = "sk-ant-api03-" + "aB3dE5gH7j" * 9
    brain.capture.exclude(session="private")
    brain.perceive("I love quokkas.", "private")
    brain.perceive(f"I prefer keys like {key}.", "keys")
    assert NUTS not in brain.perceive(NUTS, "s", scope="home").text
    assert NUTS in brain.perceive(DINNER, "t", scope="home:trips").text
    assert NUTS not in brain.perceive(DINNER, "u", scope="work").text
    (turn,) = brain.record("s", [Turn("user", NUTS)], scope="home")
    assert [each.source for each in brain.user.traits(scope="home") if each.text == NUTS] == [turn]
    assert not files_holding(folder, "quokka") and not files_holding(folder, key)


def test_it_follows_a_change_of_mind_forget_drop_and_erase(aging, clock, folder):
    aging.record("a", [Turn("user", "I love red meat. I love coffee.")])
    clock.wait(days=30)
    (later,) = aging.record("b", [Turn("user", "I don't eat meat any more. I hate instant coffee.")])
    assert set(texts(aging)) == {"I love coffee.", "I don't eat meat any more.", "I hate instant coffee."}
    aging.forget(later)
    assert set(texts(aging)) == {"I love coffee.", "I love red meat."}
    meat = next(each for each in aging.user.traits() if "meat" in each.text)
    assert aging.user.drop(meat.id[:9]) and texts(aging) == ["I love coffee."]
    aging.undo()
    assert meat.text in texts(aging)
    aging.erase(meat.id, "b")
    aging.sleep()
    assert texts(aging) == ["I love coffee."]
    aging.erase("a")
    assert not texts(aging) and not files_holding(folder, "coffee")


def test_forgetting_the_memory_of_a_taste_silences_its_quote(brain):
    brain.record("a", [Turn("user", "I prefer aisle seats.")])
    memory = brain.remember("The user prefers aisle seats", about="user")
    assert [each.source for each in brain.user.traits()] == [memory.id]
    brain.forget(memory.id)
    assert not texts(brain)


@pytest.mark.parametrize("by_words", [False, True])
def test_knowledge_and_a_mood_of_the_day_are_offered_when_they_matter(embedder, clock, by_words):
    with cingulum.open(embedder="off" if by_words else embedder, clock=clock) as brain:
        brain.perceive("I'm new to Rust. I'm exhausted.", "a")
        assert "exhausted" in brain.perceive("Fix the typo in the title", "b").text
        clock.wait(days=1)
        assert "About the user" not in brain.perceive("Fix the typo in the title", "c").text
        assert "new to Rust" in brain.perceive("Explain lifetimes in Rust", "c").text


def test_a_run_of_upset_messages_is_mentioned_once(brain):
    angry = ["This is infuriating, I hate this!", "You idiot, that is so stupid!", "This is awful, I am so angry!"]
    assert ["sound upset" in brain.perceive(each, "s").text for each in angry] == [False, True, False]


def test_sleep_reads_the_shelf_and_the_doors_show_it(brain):
    brain.record("a", [Turn("user", each) for each in (NUTS, *OTHERS)])
    for dry_run in (True, False):
        assert "Noted 4 things" in str(brain.sleep(dry_run=dry_run))
    answer = think.tool(brain, lambda: "s")("user", DINNER)
    assert NUTS in answer and "horror" not in answer
    assert run("user", "--drop", brain.user.bearing_on(DINNER)[0].id).returncode == 0
    assert {each["text"] for each in run_json("user")} == set(OTHERS)
