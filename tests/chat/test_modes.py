import pytest
from scripted import Call, Say

import cingulum
from cingulum import Turn
from cingulum.chat.recollection import DO_NOT_KNOW, UNFOUNDED, UNSURE


def may_call(request):
    return request.body.get("tool_choice") != "none"


@pytest.mark.parametrize(
    ("mode", "rounds", "effort"), [("chat", 1, "none"), ("think", 0, "medium"), ("agent", 3, None)]
)
def test_a_model_that_would_call_tools_for_ever_is_stopped_by_its_mode(talk, scripted, mode, rounds, effort):
    scripted.otherwise = Say("Looking.", Call("recall", query="anything"))
    reply = talk("chat.steps = 3", mode=mode)[1].send("Write a haiku on rain")
    assert list(map(may_call, scripted.requests)) == [True] * rounds + [False]
    assert reply.mode == mode and any("chat.steps" in each for each in reply.notices) == (mode == "agent")
    assert effort is None or scripted.requests[0].body.get("reasoning_effort", "none") == effort


def test_auto_routes_each_message_and_follows_a_model_that_needs_tools(talk, scripted):
    _, chat = talk()
    scripted.say("Hi.", "QED.", Call("recall", query="rain"), Call("recall", query="snow"), "Done.")
    messages = ["Hello!", "Prove step by step that the square root of two is irrational", "Say a word on rain"]
    assert [chat.send(each).mode for each in messages] == ["chat", "think", "agent"]
    with pytest.raises(cingulum.InvalidInput, match="research"):
        chat.send("Hello", mode="fast")


@pytest.mark.parametrize("mode", ["research", "deep", "max"])
def test_research_is_written_up_once_with_its_marks_checked(talk, scripted, mode):
    brain, chat = talk("research.rounds = 1", mode=mode)
    id = brain.remember("Invoices are stored in PostgreSQL").id
    scripted.otherwise = lambda request: "not JSON" if request.schema else "In PostgreSQL [1], since May [9]."
    reply = chat.send("Where are invoices stored?")
    (written,) = [each for each in scripted.requests if not each.schema]
    assert not may_call(written) and "[1]" in written.messages[-1][1]
    assert reply.text == "In PostgreSQL [1], since May." and reply.sources[1].id == id
    assert any("[9]" in each for each in reply.notices)


def test_ask_cites_and_leaves_no_conversation(talk, scripted):
    brain, chat = talk()
    id = brain.remember("The user's sister is called Ingrid").id
    scripted.otherwise = "Ingrid [1]."
    assert chat.ask("What is my sister called?").sources[1].id == id
    chat.close()
    assert not brain.sessions() and not chat.news()


def test_abstain_replaces_an_invented_answer_before_anyone_sees_it_however_often_it_is_asked(talk, scripted):
    brain, chat = talk()
    brain.remember("The office closes at six")
    scripted.otherwise = lambda request: {"query": "sister"} if request.schema else "Your sister is called Emily."
    for _ in range(3):
        heard = []
        reply = chat.send("What is my sister's name?", heard.append)
        assert (reply.verdict, reply.text) == ("abstain", DO_NOT_KNOW) and "Emily" not in str(heard)
    assert not [each for each in scripted.requests if "Emily" in each.text and not each.schema]
    assert "Emily" not in str(brain.read(chat.session).turns)


def test_abstain_lets_through_core_knowledge_an_admission_and_general_knowledge(talk, scripted, folder):
    _, chat = talk()
    (folder / "identity.md").write_text("The user's sister is called Ingrid.")
    replies = iter(["Your sister is Ingrid.", "Arr, I don't know that, matey.", "Lima."])
    scripted.otherwise = lambda request: {"query": "family"} if request.schema else next(replies)
    asked = ["What is my sister's name?", "Where did I park my car?", "What is the capital of Peru?"]
    assert [chat.send(each).text for each in asked] == [
        "Your sister is Ingrid.",
        "Arr, I don't know that, matey.",
        "Lima.",
    ]


def steered(brain, monkeypatch, verdict):
    """Makes the first search end in this verdict, whatever the calibration of the day."""
    from dataclasses import replace

    recall = brain.recall

    def first_doubted(query, limit=10, **options):
        found = recall(query, limit, **options)
        return replace(found, verdict=verdict) if options.get("effort") == "fast" else found

    monkeypatch.setattr(brain, "recall", first_doubted)


def test_seek_searches_again_with_a_query_of_the_models_own(talk, scripted, monkeypatch):
    brain, chat = talk()
    brain.record("old", [Turn("user", "The lighthouse keeper's cottage on Skye was the best stay of the trip")])
    steered(brain, monkeypatch, "seek")
    scripted.say({"query": "best stay on Skye"}, "The lighthouse cottage.")
    heard = []
    assert chat.send("What was my favourite place?", heard.append).text == "The lighthouse cottage."
    assert cingulum.Piece("tool", "search again: best stay on Skye") in heard
    assert "lighthouse" in scripted.requests[1].messages[-1][1]


def test_a_message_that_points_at_shared_history_gets_a_written_query(talk, scripted):
    brain, chat = talk()
    brain.record("old", [Turn("user", "The retry storm came from a missing jitter in the backoff")])
    scripted.say("Oh dear.", {"query": "retry storm cause"}, "Add jitter.")
    chat.send("The retries are piling up in production")
    chat.send("Do it the way we discussed last week", mode="chat")
    assert "piling up" in scripted.requests[1].text and "jitter" in scripted.requests[2].text


@pytest.mark.parametrize(("pinned", "mode"), [(None, "think"), ("chat", "chat")])
def test_deliberate_shifts_a_mode_that_is_not_pinned(talk, scripted, monkeypatch, pinned, mode):
    brain, chat = talk(mode=pinned)
    brain.remember("The user's sister is called Ingrid")
    steered(brain, monkeypatch, "deliberate")
    scripted.say("Ingrid.")
    assert chat.send("What is my sister called?").mode == mode


def test_strict_mode_asks_for_one_corrected_reply_and_no_more(talk, scripted):
    scripted.otherwise = "I deployed it and all tests pass."
    reply = talk("audit.strict = true")[1].send("Ship the fix please", mode="chat")
    assert len(scripted.requests) == 2 and "correct the reply" in scripted.requests[1].messages[-1][1]
    assert reply.findings[0].kind == "claim"


def test_a_figure_needs_a_receipt_only_where_there_is_evidence(talk, scripted):
    def clock() -> str:
        """Time the build."""
        return "it took 95 seconds"

    scripted.say("Boil it for 10 minutes.", Call("clock"), "The build took 340 seconds.")
    _, chat = talk(tools=[clock])
    assert not chat.send("How long does an egg need").findings
    assert [each.kind for each in chat.send("Time the build").findings] == ["number"]


@pytest.mark.parametrize(
    ("basis", "shown"),
    [
        ({"rests_on": "notes", "quote": "lives in Munich"}, 'Germany.\n\nI only infer that, from "lives in Munich".'),
        ({"rests_on": "notes", "quote": "lives in Germany"}, DO_NOT_KNOW),
        ({"rests_on": "general", "quote": ""}, f"{UNFOUNDED}\n\nGermany."),
    ],
)
def test_abstain_keeps_an_inference_only_with_a_true_quote(talk, scripted, folder, basis, shown):
    _, chat = talk()
    (folder / "identity.md").write_text("The user lives in Munich.")
    scripted.say("Germany.", basis)
    assert chat.send("Which country do I live in?").text == shown


def test_a_name_made_up_beside_a_near_miss_is_doubted_and_never_becomes_a_finding(talk, scripted, monkeypatch):
    brain, chat = talk()
    brain.remember("My dog is called Biscuit")
    steered(brain, monkeypatch, "answer")
    scripted.otherwise = lambda request: {} if request.schema else "Your cat is called Whiskers [1]."
    assert chat.send("What is my cat's name?").text.endswith(UNSURE)
    brain.record("old", [Turn("assistant", "Your cat is called Whiskers.")])
    assert chat.ask("What is my cat called?", mode="research").sources[1].speaker == "assistant"
    chat.close()
    assert len(brain.memories()) == 1


@pytest.mark.parametrize("mode", ["chat", "research"])
def test_ask_does_not_pass_on_an_invention(talk, scripted, mode):
    brain, chat = talk()
    brain.record("old", [Turn("user", "hi there")])
    scripted.otherwise = lambda request: {} if request.schema else "Priya Nair owns it [1]."
    assert chat.ask("Who owns the billing service?", mode=mode).text == DO_NOT_KNOW


def test_research_that_fails_is_said_and_the_reply_goes_on(talk, scripted, monkeypatch):
    def broken(*_, **__):
        raise cingulum.StorageError("the disk is gone")

    brain, chat = talk(mode="research")
    monkeypatch.setattr(brain, "research", broken)
    scripted.otherwise = "I could not look."
    reply = chat.send("Where are invoices stored?")
    assert (reply.text, reply.verdict) == ("I could not look.", None)
    assert "the disk is gone" in reply.notices[0] and "the disk is gone" in scripted.requests[-1].text
