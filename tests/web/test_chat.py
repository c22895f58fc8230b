import json
import threading
from contextlib import contextmanager

import pytest
from helpers import configure
from scripted import Call, Hang, Say, Status
from serving import Served
from sites import HOSTILE, local_site, signed_in

import cingulum

DOG = "The user's dog is a beagle named Biscuit"
GLAD = "Wonderful news, I am so happy for you!"
PATIENT = "chat.recall_seconds = 60\nmodel.retries = 0\n"
WAIT = 60


@pytest.fixture
def site(embedder, scripted, folder):
    configure(folder, PATIENT)
    with local_site(lambda: cingulum.open(embedder=embedder, actor="person", model=scripted.model)) as site:
        yield site


@pytest.fixture
def team(tmp_path, embedder, scripted):
    with Served(tmp_path / "server", embedder, f'{PATIENT}model.chat = ["{scripted.model}"]') as server:
        yield server


def send(site, message, **fields):
    return site.stream("/chat/send", message=message, **fields)


def of(lines, kind):
    return [line for line in lines if line.get("kind") == kind]


def session_of(lines):
    return of(lines, "session")[0]["id"]


def past(site, id):
    return json.loads(site.get("/chat", id=id).select_one("#talk")["data-past"])


@contextmanager
def listening(site, message, until):
    """Hangs up at the end."""
    form = {"message": message, "csrf": site.csrf}
    with site.http.stream("POST", f"{site.base}/chat/send", data=form) as response:
        lines, heard = response.iter_lines(), []
        while not of(heard, until):
            heard.append(json.loads(next(lines)))
        yield


def test_a_conversation_goes_on_across_requests_and_reloads(site, brain, scripted):
    dog = brain.remember(DOG, origin="person").id
    scripted.say(Say(f"Biscuit. {HOSTILE}", thinking="Let me see."), GLAD)
    first = send(site, "What is my dog's name?")
    (source,) = of(first, "reply")[0]["sources"]
    assert (source["label"], source["to"]) == ("solid", f"/memories/{dog}")
    assert "".join(line["text"] for line in of(first, "text")).startswith("Biscuit.")

    second = send(site, "She won a prize", id=session_of(first), mode="think")
    assert session_of(second) == session_of(first) and of(second, "mode")[0]["text"] == "think"
    assert [role for role, _ in scripted.requests[1].messages] == ["user", "assistant", "user"]
    assert of(second, "reply")[0]["tone"] == "joy"

    again = past(site, session_of(first))
    assert " ".join(line["kind"] for line in again["lines"]) == "user thinking text mode reply user text mode reply"
    assert of(again["lines"], "reply")[0]["sources"] == [source] and of(again["lines"], "mode")[1]["text"] == "think"
    assert HOSTILE in again["lines"][2]["text"] and again["tone"] == "joy"


def test_a_reloaded_source_keeps_its_words_until_it_is_hidden_or_erased(site, brain, scripted):
    dog = brain.remember(DOG, origin="person").id
    scripted.say("Biscuit.")
    id = session_of(send(site, "What is my dog's name?"))

    def sources():
        return [each["text"] for each in of(past(site, id)["lines"], "reply")[0]["sources"]]

    brain.edit(dog, title="The user's dog is a poodle")
    assert sources() == [DOG]
    brain.forget(dog)
    assert not sources()
    brain.erase(dog)
    assert dog not in [note.subject for note in brain._desk.churn.notes().of_session(id, 100)]


def test_a_chat_sees_the_project_in_which_it_began(site, brain, scripted):
    cents = brain.remember("Money is stored as integer cents", scope="shop").id
    brain.remember("Money is stored as decimal strings", scope="trails")
    scripted.otherwise = "As cents."
    assert [each["value"] for each in site.get("/chat").select("[name=scope] option")] == ["", "shop", "trails"]
    first = send(site, "How is money stored?", scope="shop")
    assert [each["to"] for each in of(first, "reply")[0]["sources"]] == [f"/memories/{cents}"]
    id = session_of(first)
    assert session_of(send(site, "How is money stored, again?", id=id, scope="trails")) == id
    assert "decimal strings" not in scripted.requests[-1].text
    again = site.get("/chat", id=id)
    for page in (again, site.submit(again.select_one("#new"))):
        assert page.select_one("[name=scope] [selected]")["value"] == "shop"
    site.post("/chat/send", 400, message="Hello", scope="*")


def test_extraction_waits_until_a_new_conversation_is_begun(site, brain, scripted):
    scripted.say("Noted.")
    id = session_of(send(site, "I moved to Ghent"))
    assert brain.extraction.waiting() == 1 and not brain.extraction.is_due(id)
    fresh = site.submit(site.get("/chat", id=id).select_one("#new"))
    assert brain.extraction.is_due(id) and not fresh.select_one("#talk")["data-session"]
    assert "kept word for word" in fresh.select_one("#kept").text


def test_only_a_chat_that_is_still_there_is_resumed(site, brain, scripted):
    brain.record("meeting", [cingulum.Turn("user", "The budget is tight")])
    scripted.otherwise = "Hello."
    forgotten = session_of(send(site, "Hello"))
    brain.forget(forgotten)
    for id in ("meeting", forgotten):
        assert site.get("/chat", id=id).select_one("#gone")
        lines = send(site, "Hello", id=id)
        assert session_of(lines) != id and "new one" in of(lines, "notice")[0]["text"]
    assert brain.read("meeting").session.turns == 1


def test_a_quoted_turn_links_to_its_place_and_the_audit_is_shown(site, brain, scripted):
    (turn,) = brain.record("walk & talk", [cingulum.Turn("user", "My sister Odile lives in Porto")])
    search = Call("recall", query="Where does Odile live?")
    scripted.say(search, search, "Odile lives in Porto. I ran the tests and they all pass.")
    lines = send(site, "Where does my sister Odile live?")
    (source,) = of(lines, "reply")[0]["sources"]
    assert (source["label"], source["to"]) == ("quote", f"/conversation?id=walk+%26+talk&turn={turn}")
    assert of(past(site, session_of(lines))["lines"], "reply")[0]["sources"] == [source]
    (afterwards,) = of(lines, "afterwards")
    assert "tests" in afterwards["findings"][0]["quote"] and not afterwards["news"]


def test_the_model_acts_as_an_agent(site, brain, scripted):
    scripted.say(Call("remember", title=DOG), "Kept.")
    assert of(send(site, "I have a beagle"), "tool")
    (memory,) = brain.memories()
    assert (memory.origin, memory.standing, brain.history(memory.id)[0].actor) == ("agent", "unreviewed", "agent")


@pytest.mark.parametrize("is_local", [True, False])
def test_hanging_up_stops_a_silent_model_and_no_other_reply(is_local, request, scripted):
    team = None if is_local else request.getfixturevalue("team")
    site = signed_in(team, team.token()) if team else request.getfixturevalue("site")
    may_answer, is_asked = threading.Event(), threading.Event()
    scripted.say(lambda _: (is_asked.set(), may_answer.wait(WAIT), "Still here.")[-1], Hang())
    heard = []
    other = threading.Thread(target=lambda: heard.extend(send(site, "Hello")))
    other.start()
    assert is_asked.wait(WAIT)
    with listening(site, "Tell me a story", until="mode"):
        assert scripted.hanging.wait(WAIT)
    assert scripted.hung_up.wait(WAIT)
    may_answer.set()
    other.join()
    assert of(heard, "reply")[0]["text"] == "Still here."


def test_without_a_model_it_says_how_to_set_one_up_and_lists_the_evidence(brain, embedder):
    dog = brain.remember(DOG).id
    with local_site(lambda: cingulum.open(embedder=embedder, actor="person")) as site:
        assert "config.toml" in site.get("/chat").select_one("#no-model").text
        (reply,) = of(send(site, "What is my dog's name?"), "reply")
        site.post("/chat/send", 400, message="Hello", mode="loud")
    assert reply["sources"][0]["to"] == f"/memories/{dog}" and not brain.sessions()


def test_on_a_server_it_is_the_members_agent_in_the_chosen_brain(team, scripted):
    token, others = team.token(organisations=["acme"]), set(threading.enumerate())
    site = signed_in(team, token)
    site.http.post(f"{site.base}/owner", data={"owner": "acme", "csrf": site.csrf})
    scripted.say(Call("remember", title=DOG), "Kept.")
    id = session_of(send(site, "I have a beagle"))
    with team.tenants.using("acme", actor="reader") as acme:
        (memory,) = acme.memories()
        assert (memory.origin, acme.history(memory.id)[0].actor) == ("agent", "agent:ada")
    assert past(site, id)["lines"] and not past(signed_in(team, team.token("bob")), id)["lines"]
    started = set(threading.enumerate()) - others
    assert not [each for each in started if each.name.startswith(("cingulum-shelve", "cingulum-beat"))]
    signed_in(team, team.token(role="reader")).post("/chat/send", 403, message="Hello")


def test_on_a_server_the_model_runs_nothing_and_reads_no_file(team, scripted):
    site, picture = signed_in(team, team.token()), str(team.folder / "private.png")
    scripted.say(Say(Call("skill", action="run", name="deploy"), Call("see", path=picture)), "I cannot.")
    send(site, "Deploy it")
    ran, seen = (text for role, text in scripted.requests[1].messages if role == "tool")
    assert "runs no commands" in ran and "no tool see" in seen


def test_on_a_server_no_tool_tells_the_model_its_paths(team, scripted):
    site = signed_in(team, team.token())
    scripted.say(Call("read", id=str(team.folder)), "It is not there.")
    send(site, "Read it")
    role, result = scripted.requests[1].messages[-1]
    assert role == "tool" and "…" in result and str(team.folder) not in result


def test_a_reply_streams_in_the_browser(tab, brain, scripted):
    from playwright.sync_api import expect

    dog = brain.remember(f"{DOG} {HOSTILE}", origin="person").id
    said = f"{GLAD} **Biscuit** the `beagle`. {HOSTILE}\n```html\n{HOSTILE}\n```"
    scripted.say(Hang("Once upon a time"), Status(400), Say(said, thinking="A dog."))
    tab.goto("chat")
    box, reply = tab.get_by_label("Message"), tab.locator(".reply").last

    box.fill("Tell me")
    box.press("Shift+Enter")
    box.press_sequentially("a story")
    box.press("Enter")
    expect(reply.locator(".words")).to_have_text("Once upon a time")
    expect(tab.locator("#announcer")).to_be_empty()
    tab.get_by_role("button", name="Stop").click()
    assert scripted.hung_up.wait(WAIT) and scripted.requests[0].messages[0][1].endswith("Tell me\na story")

    box.fill("What is my dog's name?")
    box.press("Enter")
    expect(tab.locator("#failure")).to_contain_text("scripted failure")
    expect(box).to_have_value("What is my dog's name?")

    box.press("Enter")
    expect(tab.get_by_role("img", name="Sounds glad")).to_have_attribute("data-tone", "joy")
    expect(reply.locator(".took")).to_contain_text("Auto chose")
    expect(reply.locator("pre")).to_have_text(HOSTILE)
    expect(reply.locator(f".sources li:has(a[href$='/memories/{dog}']) .label")).to_have_text("solid")
    expect(reply.locator(".words :is(strong, code)")).to_have_text(["Biscuit", "beagle"])
    expect(reply.locator(".thinking p")).to_be_hidden()
    expect(tab.locator("#announcer")).to_contain_text(GLAD)
    assert not tab.locator("#planted, .words a, .talk img").count()

    tab.goto("chat")
    expect(tab.locator(".words").first).to_have_text("Once upon a time")
    expect(reply.locator(".sources .label").first).to_have_text("solid")
    expect(reply.locator(".took")).to_contain_text("Mode: ")
    tab.set_viewport_size({"width": 340, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") == 340
    tab.get_by_role("button", name="New conversation").click()
    expect(tab.locator("#welcome")).to_be_visible()
