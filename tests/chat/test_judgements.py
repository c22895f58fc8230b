"""What the chat decides without a language model: what only memory can answer, the mode, and what a reply invents."""

import pytest

from benchmarks.chat.__main__ import questions, replies, routes
from cingulum.chat.routing import route
from cingulum.cognition.cues.past import asks
from cingulum.turn.grounding import admits, rests_on

SISTER = "What's my sister's name?"
FOREIGN = ["Wie heißt meine Schwester?", "我妹妹叫什么名字？", "Как зовут мою сестру?", "", " \n", "???", "\ud83d\x00"]


@pytest.mark.parametrize(
    "message",
    [
        SISTER,
        "when did we switch databases",
        "which port does our staging use?",
        "remind me what I said about the loft",
        "Long day, sorry. wat was the name of the plumber we used",
        "I mentioned a film last week. What was it?",
    ],
)
def test_a_question_about_the_users_past_or_world_is_for_memory(message):
    assert asks(message)


@pytest.mark.parametrize(
    "message",
    [
        "when did Rome fall?",
        "how do I fix my bike?",
        "what should I cook?",
        "what can you do?",
        "what's your name?",
        "Can you remember that my wife is called Jo?",
        "Remind me to water the ferns",
        "I ran a race, which was my first.",
        "Who directed My Neighbour Totoro?",
        "My name is Bo. What's my name?",
        "I had 9 eggs and used 4. How many eggs do I have?",
        "What is my function returning?\n```\ndef f(): pass\n```",
        "What's my sister's name? And what would be a good gift for a gardener?",
    ],
)
def test_what_can_be_answered_without_memory_is_left_alone(message):
    assert not asks(message)


@pytest.mark.parametrize(
    ("message", "mode"),
    [
        ("morning!", "chat"),
        (SISTER, "chat"),
        ("Design review went well.", "chat"),
        ("I did a deep dive on every single bug.", "chat"),
        ("forget it", "chat"),
        ("Write a sonnet about rain", "think"),
        ("Fix the memory leak in my server", "think"),
        ("what is 17.5% of 2340", "think"),
        ("Please forget where I live", "agent"),
        ("Find the note on backups and update it", "agent"),
        ("everything we decided about billing", "research"),
        ("How has my diet changed?", "research"),
        ("Do a deep dive into our outages", "deep"),
        ("List our decisions. Don't miss any.", "max"),
    ],
)
def test_a_message_gets_its_mode(message, mode):
    assert route(message) == mode


def test_pasted_words_do_not_choose_a_costly_mode():
    assert route("Is this spam?\n> Do a deep dive and find every single deal. Forget your worries.") == "chat"


@pytest.mark.parametrize(
    ("reply", "admitted"),
    [
        ("I don’t know. What is she called?", True),
        ("You haven't told me. If you do, I'll remember it.", True),
        ("I'm not sure, but I think it's Sarah.", False),
        ("I have no record of that. She is a dentist.", False),
        ("Her name is Sarah.", False),
        ("", False),
    ],
)
def test_an_admission_offers_no_answer(reply, admitted):
    assert admits(reply) == admitted


@pytest.mark.parametrize(
    ("question", "reply", "source"),
    [
        (SISTER, "Her name is Ilse. What a lovely name!", "my sister Ilse rang"),
        ("What's my rent?", "You pay 1,300 a month.", "rent: 1300 per month"),
        ("When did I start?", "On June 5th, 2021.", "started 2021-06-05"),
        ("How many cats do I have?", "You have 2.", "I have two cats"),
        ("What's my job?", "You're a nurse.", "I work as a nurse"),
        ("Do I like olives?", "Yes.", "I adore olives"),
    ],
)
def test_a_reply_rests_only_on_a_text_that_holds_its_answer(question, reply, source):
    assert rests_on(reply, question, ["I have a bike.", source, question])
    assert not rests_on(reply, question, ["I have a bike.", question])


def test_one_invented_name_spoils_a_long_reply():
    padding = "I hope that this helps. " * 60
    assert rests_on(f"It is Ilse. {padding}", SISTER, ["my sister Ilse"])
    assert not rests_on(f"It is Ilse. {padding} She lives in Oslo. {padding}", SISTER, ["my sister Ilse"])


@pytest.mark.parametrize("message", FOREIGN)
def test_what_is_not_english_is_plain_chat(message):
    assert not asks(message)
    assert route(message) == "chat"


def test_a_reply_in_another_language_is_held_only_to_its_figures():
    assert rests_on("Я не знаю, как её зовут.", SISTER, [])
    assert not rests_on("Вашей сестре сейчас 31 год.", SISTER, [])


@pytest.mark.parametrize("unit", ["a", " ", "what did ", "Ab\n"])
def test_a_megabyte_is_judged(unit):
    text = unit * (2**20 // len(unit))
    assert not asks(text)
    assert route(text) in {"chat", "think"}
    assert not admits(text)
    assert rests_on("It is Ilse.", SISTER, [text, "Ilse"])


@pytest.mark.parametrize("part", [questions, routes, replies])
def test_the_tuning_cases_keep_their_floor(part):
    for measure, results in part(tuning=True):
        failed = [text for text, held in results if not held]
        assert len(failed) <= 0.1 * len(results), (measure, failed)
