import pytest

from cingulum.errors import ModelUnavailable
from cingulum.models.entailment import Entailer
from cingulum.settings import SleepSettings
from cingulum.turn.usefulness import judge

PROMPT = "How do I connect to the staging database?"
PORT = "The staging database is on port 5544"
CAT = "The user's cat is called Pixel"
REPLY = "Use `psql -h staging.internal -p 5544 -U app`."
PADDING = "".join(f"Step {number} tidies the imports and renames a helper in the module.\n\n" for number in range(150))


@pytest.fixture(scope="module")
def entailer():
    return Entailer(SleepSettings().entailer)


class Unavailable:
    name = "unavailable"

    def embed(self, *_, **__):
        raise ModelUnavailable("offline")

    entails = contradicts = embed


def test_each_memory_gets_its_own_verdict(embedder, entailer):
    assert judge(PROMPT, REPLY, [CAT, PORT], embedder, entailer) == ["ignored", "used"]


def test_use_in_other_words_counts(embedder, entailer):
    prompt = "My long export job gets a 401 partway through. Why?"
    memory = "Auth tokens expire after 15 minutes\nClients must call /auth/refresh."
    reply = "Your credentials only last a quarter of an hour, so the session lapses. Renew them before they run out."
    assert judge(prompt, reply, [memory], embedder, entailer) == ["used"]


def test_echoing_the_prompt_is_not_use(embedder, entailer):
    prompt = "The staging database is on port 5544. Count its users."
    reply = "The staging database on port 5544 has 1,204 users."
    assert judge(prompt, reply, [PORT], embedder, entailer) == ["ignored"]


@pytest.mark.parametrize(
    "reply",
    [
        "The staging database is on port 5432, so connect to that.",
        "A note says that staging is on port 5544, but that is out of date. Ask your admin.",
    ],
)
def test_going_against_a_memory_or_setting_it_aside_is_not_use(embedder, entailer, reply):
    assert judge(PROMPT, reply, [PORT], embedder, entailer) != ["used"]


def test_use_is_found_deep_in_a_long_reply_with_bounded_work(embedder, entailer):
    embedded = []

    class Counting:
        def embed(self, texts):
            embedded.extend(texts)
            return embedder.embed(texts)

    assert judge(PROMPT, f"{PADDING}{REPLY}\n\n{PADDING * 20}", [PORT], Counting(), entailer) == ["used"]
    assert len(embedded) < 50


@pytest.mark.parametrize("missing", [None, Unavailable()])
def test_without_an_embedder_it_is_unsure(missing, entailer):
    assert judge(PROMPT, REPLY, [PORT, CAT], missing, entailer) == ["unsure", "unsure"]


def test_it_works_without_the_entailment_model(embedder):
    assert judge(PROMPT, REPLY, [CAT, PORT], embedder, Unavailable()) == ["ignored", "used"]


def test_empty_texts(embedder, entailer):
    assert judge(PROMPT, " ", [PORT], embedder, entailer) == ["unsure"]
    assert judge(PROMPT, REPLY, [], embedder, entailer) == []
    assert judge("", "```", [""], embedder, entailer) != ["used"]
