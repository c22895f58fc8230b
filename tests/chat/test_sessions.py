import sqlite3
import threading

import pytest
from scripted import Call, Hang, Status

import cingulum
from cingulum import Turn
from cingulum.recall.pack import tokens


def said(brain, session):
    return [(turn.speaker, turn.text) for turn in brain.read(session).turns]


def test_chats_are_listed_resumed_and_switched(talk, scripted):
    scripted.otherwise = "Noted."
    brain, chat = talk()
    brain.record("not-a-chat", [Turn("user", "from a coding agent")])
    chat.send("Let us plan the garden")
    garden = chat.session
    chat.switch()
    chat.send("Let us fix the bike")
    assert [each.title for each in chat.sessions()] == ["Let us fix the bike", "Let us plan the garden"]
    with pytest.raises(cingulum.NotFound):
        chat.switch("chat-nowhere")
    talk(session=garden[:9])[1].send("Go on")
    assert scripted.requests[-1].messages[:2] == [("user", "Let us plan the garden"), ("assistant", "Noted.")]


def test_a_turn_is_on_the_shelf_before_the_next_begins(talk, scripted):
    brain, chat = talk()
    scripted.say("One.", lambda request: str(said(brain, chat.session)[:2]))
    chat.send("First")
    assert chat.send("Second").text == str([("user", "First"), ("assistant", "One.")])


def test_an_interrupted_or_failed_reply_loses_nothing(talk, scripted):
    def interrupt(piece):
        if piece.text.strip() == "upon":
            raise KeyboardInterrupt

    brain, chat = talk()
    scripted.say(Hang("Once upon"), Status(401), "Yes.")
    with pytest.raises(KeyboardInterrupt):
        chat.send("Tell a story", interrupt)
    with pytest.raises(cingulum.ModelUnavailable):
        chat.send("Go on")
    chat.send("Still there")
    chat.close(wait=False)
    assert [text for _, text in said(brain, chat.session)] == [
        "Tell a story",
        "Once upon",
        "Go on",
        "Still there",
        "Yes.",
    ]
    assert "Once upon" in scripted.requests[-1].text


def test_a_recall_that_hangs_is_dropped_and_what_it_found_goes_with_the_next_message(talk, scripted, embedder):
    free = threading.Event()

    class Stuck:
        name = embedder.name

        def embed(self, texts, *, query=False):
            assert "deploy" not in texts[0].lower() or not query or free.wait(60)
            return embedder.embed(texts, query=query)

    brain, chat = talk("chat.recall_seconds = 0.3", embedder=Stuck())
    brain.remember("Deploys happen on Tuesdays")
    scripted.otherwise = "Here I am."
    reply = chat.send("Can we deploy on Tuesday")
    assert reply.text == "Here I am." and "within 0.3 s" in reply.notices[0] and "within" in scripted.requests[0].text
    free.set()
    assert reply.findings == []
    chat.send("Thanks")
    assert "Deploys happen on Tuesdays" in scripted.requests[1].text


def test_a_locked_record_does_not_delay_the_reply(talk, scripted, folder):
    scripted.say("At once.")
    brain, chat = talk()
    other = sqlite3.connect(folder / "brain.db")
    other.execute("begin immediate")
    assert chat.send("Say something nice").text == "At once."
    other.close()
    chat.close(wait=False)
    assert said(brain, chat.session) == [("user", "Say something nice"), ("assistant", "At once.")]


TOPICS = ["tomatoes", "bicycles", "sonnets", "glaciers", "pensions", "violins", "comets", "lentils", "chess", "kites"]


@pytest.mark.slow
@pytest.mark.parametrize("paging", [True, False])
def test_over_500_turns_the_prompt_stays_in_budget_and_a_detail_of_the_third_comes_back(talk, scripted, paging):
    scripted.otherwise = lambda request: {"query": "key"} if request.schema else "That is worth a thought or two."
    brain, chat = talk(f"chat.window = 1500\nchat.voice_after = 0\noff = {['paging'] * (not paging)}", mode="chat")
    opening = ["Good morning to you", "Morning.", "The spare key is under the blue flowerpot by the shed", "Good."]
    filler = [f"Tell me a curious thing about {TOPICS[number // 50]}, number {number}" for number in range(476)]
    brain.record("long", [Turn(("user", "assistant")[at % 2], text) for at, text in enumerate([*opening, *filler])])
    chat.switch("long")
    for number in range(10):
        chat.send(f"And one more about kites, number {number}")
    assert "flowerpot by the shed" not in scripted.requests[-1].text
    chat.send("A neighbour needs the spare key, so write her a line")
    assert max(tokens(" ".join(text for _, text in each.messages)) for each in scripted.requests) <= 1500
    assert ("under the blue flowerpot by the shed" in scripted.requests[-1].messages[-1][1]) == paging
    assert ("glaciers" in scripted.requests[0].text) == paging


def test_after_a_clients_compaction_the_hook_brings_a_turn_back(brain):
    brain.perceive("The spare key is under the blue flowerpot by the shed", "s")
    brain.record(
        "s", [Turn("user", "The spare key is under the blue flowerpot by the shed"), Turn("assistant", "Good.")]
    )
    assert "flowerpot" not in brain.perceive("A neighbour needs the spare key", "s").text
    brain.perceive("", "s", start=True)
    assert "flowerpot" in brain.perceive("A neighbour needs the spare key", "s").text


def test_without_a_model_the_error_says_how_to_set_one_up(brain):
    with pytest.raises(cingulum.ModelUnavailable, match="CINGULUM_MODEL"):
        cingulum.Chat(brain)


def test_a_context_smaller_than_the_window_shrinks_it(talk, scripted):
    too_long = Status(400, "the request exceeds the available context size")
    scripted.otherwise = lambda request: too_long if len(request.text) > 9000 else "Yes."
    brain, chat = talk(mode="chat")
    brain.record("long", [Turn(("user", "assistant")[at % 2], f"Remark {at}. " * 20) for at in range(60)])
    chat.switch("long")
    assert "chat.window" in chat.send("Go on").notices[0]
    assert not chat.send("And on").notices and "Remark 59" in scripted.requests[-1].text


def test_what_is_erased_or_forgotten_leaves_the_window(talk, scripted):
    scripted.otherwise = "Noted."
    brain, chat = talk(mode="chat")
    id = brain.remember("The user is allergic to peanuts").id
    chat.send("Peanut sauce tonight, though I am allergic")
    chat.send("Half a surrogate \ud800 does no harm")
    assert "allergic to peanuts" in scripted.requests[-1].text
    brain.forget(id)
    chat.send("Name a colour")
    assert "allergic to peanuts" not in scripted.requests[-1].text and "sauce" in scripted.requests[-1].text
    chat.sessions()
    brain.erase(chat.session)
    chat.send("Name another")
    assert "sauce" not in scripted.requests[-1].text


@pytest.mark.slow
def test_an_embedder_that_hangs_holds_up_no_reply_and_no_turn(talk, scripted, embedder):
    free = threading.Event()

    class Stuck:
        name = embedder.name

        def embed(self, texts, *, query=False):
            assert free.wait(60)
            return embedder.embed(texts, query=query)

    free.set()
    _, chat = talk("chat.recall_seconds = 0.2\nrecall.rerank_seconds = 0.1", embedder=Stuck())
    free.clear()
    scripted.say("One.", "Two.", Call("recall", query="x"), "Three.")
    replies = [chat.send("Name a fish", mode=mode).text for mode in ("chat", "research", "agent")]
    assert replies == ["One.", "Two.", "Three."] and chat.sessions()[0].turns == 8
    free.set()


@pytest.mark.parametrize("options", [{"session": "no-such-chat"}, {"tools": [lambda: 1]}])
def test_a_chat_that_fails_to_open_leaves_no_thread_beating(scripted, embedder, options):
    before = set(threading.enumerate())
    with cingulum.open(embedder=embedder, model=scripted.model) as brain, pytest.raises(cingulum.Error):
        cingulum.Chat(brain, **options)
    assert "cingulum-beat" not in [each.name for each in set(threading.enumerate()) - before]
