"""What is sent to each API and what is made of its answer, through the real SDKs."""

import json
import subprocess
import sys
from dataclasses import dataclass, field, replace
from typing import Literal

import pytest
from helpers import configure, files_holding
from pydantic import BaseModel, Field
from scripted import Call, Raw, Say, Status

import cingulum
from cingulum.models.language.chain import TooLong
from cingulum.models.language.messages import Message, Prompt, ToolSpec
from cingulum.models.language.spec import _ADDRESSES, parse
from cingulum.records import ToolCall, ToolResult, Usage

HELLO = Prompt(system="Be brief.", messages=[Message("user", "Hello")], max_tokens=50)
WEATHER = ToolSpec("weather", "The weather.", {"type": "object", "properties": {"city": {"type": "string"}}})
WITH_TOOLS = replace(HELLO, tools=[WEATHER])
AFTER_A_CALL = replace(
    WITH_TOOLS,
    messages=[
        *HELLO.messages,
        Message("assistant", calls=[ToolCall("weather", '{"city": "Os', "functions.weather:0")]),
        Message("tool", results=[ToolResult("rain", call="functions.weather:0")]),
    ],
)
KEY = "sk-test-0123456789abcdef"


@pytest.fixture
def chain():
    brains = []

    def opened(*models):
        brains.append(cingulum.open(model=models, embedder="off"))
        return brains[-1].models.chat

    yield opened
    for brain in brains:
        brain.close()


@pytest.fixture(params=["model", "anthropic"])
def spec(request, scripted):
    return getattr(scripted, request.param)


@pytest.mark.parametrize(
    ("text", "model", "url"),
    [
        ("openai:gpt-5", "gpt-5", "https://api.openai.com/v1"),
        ("anthropic:claude-haiku-5-5", "claude-haiku-5-5", "https://api.anthropic.com"),
        ("ollama:qwen3:8b", "qwen3:8b", "http://127.0.0.1:11434/v1"),
        ("llama.cpp", "", "http://127.0.0.1:8080/v1"),
        ("llama.cpp:@http://127.0.0.1:9/", "", "http://127.0.0.1:9/v1"),
        ("openai:@cf/a@2@https://example.test/ai/v1 key=MINE", "@cf/a@2", "https://example.test/ai/v1"),
        ("anthropic:a@http://[::1]:9/v1", "a", "http://[::1]:9"),
    ],
)
def test_a_spec_names_a_model_and_its_address(text, model, url):
    assert (parse(text).model, parse(text).url) == (model, url)


@pytest.mark.parametrize(
    "text",
    [
        KEY,
        "openai:",
        "gpt-5",
        f"openai:a {KEY}",
        f"openai:a key={KEY}",
        f"openai:a@https://me:{KEY}@example.test",
        f"openai:a@https://example.test?key={KEY}",
        "ollama:a@localhost:11434",
        "llama.cpp:http://127.0.0.1:9",
        "openai:a@ftp://example.test",
        "openai:a@http://example.test:port",
    ],
)
def test_a_bad_spec_is_refused_without_being_repeated(text):
    with pytest.raises(cingulum.InvalidInput) as raised:
        parse(text)
    assert KEY not in str(raised.value)


def test_the_makers_key_is_for_the_makers_address(monkeypatch):
    with pytest.raises(cingulum.ModelUnavailable, match="OPENAI_API_KEY is not set"):
        parse("openai:a").secret()
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert parse("openai:a").secret() == KEY
    assert parse("ollama:a").secret() == parse("openai:a@https://api.openai.com.example.test/v1").secret() == ""
    monkeypatch.setenv("OPENAI_BASE_URL", "https://example.test/v1")
    with pytest.raises(cingulum.ModelUnavailable, match="OPENAI_BASE_URL"):
        parse("openai:a").secret()


@pytest.mark.slow
def test_another_address_gets_only_the_key_that_is_named(chain, scripted, spec, monkeypatch, folder):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_ADMIN_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(name, "ambient")
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "X-Gateway: ambient\nAuthorization: Bearer ambient")
    monkeypatch.setenv("MINE", KEY)
    scripted.say("Hi", Status(401, f"{KEY} is wrong, and so is sk-test-***cdef"), Status(307))
    chain(spec).answer(HELLO, "chat")
    with pytest.raises(cingulum.ModelUnavailable, match=r"401: \[key\] is wrong, and so is \[key\]"):
        chain(f"{spec} key=MINE").answer(HELLO, "chat")
    with pytest.raises(cingulum.ModelUnavailable, match="307"):
        chain(f"{spec} key=MINE").answer(HELLO, "chat")
    bare, keyed, _ = (str(request.headers) for request in scripted.requests)
    assert "ambient" not in bare + keyed and KEY not in bare and KEY in keyed
    assert not files_holding(folder, KEY)


@pytest.mark.parametrize(("provider", "limit"), [("openai", "max_completion_tokens"), ("anthropic", "max_tokens")])
def test_the_maker_gets_its_key_and_its_own_form_of_request(chain, scripted, monkeypatch, provider, limit):
    monkeypatch.setitem(_ADDRESSES, provider, scripted.url)
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
    scripted.say({"title": "A dog"})
    assert chain(f"{provider}:a").structured("Extract.", "…", Fact, "test").title
    (request,) = scripted.requests
    assert KEY in str(request.headers) and request.body[limit] == 1000 and request.system == "Extract."


def test_a_key_alone_turns_nothing_on(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    with cingulum.open(embedder="off") as brain:
        assert not (brain.models.chat or brain.models.background or brain.models.invited)
        with pytest.raises(cingulum.ModelUnavailable, match="CINGULUM_MODEL"):
            brain.models.chat.answer(HELLO, "chat")


def test_the_environment_overrides_the_chat_model_and_starts_no_background_work(folder, monkeypatch):
    configure(folder, '[model]\nchat = ["ollama:old"]')
    monkeypatch.setenv("CINGULUM_MODEL", "ollama:a, ollama:b")
    with cingulum.open(embedder="off") as brain:
        assert brain.models.chat.names == brain.models.invited.names == ("ollama:a", "ollama:b")
        assert not brain.models.background


@pytest.mark.slow
def test_the_sdks_are_imported_late_and_a_missing_one_is_named(scripted):
    code = f"""
import sys, cingulum
brain = cingulum.open(model={scripted.anthropic!r}, embedder="off")
assert not {{"openai", "anthropic"}} & set(sys.modules)
sys.modules["anthropic"] = None
print(brain.models.chat.missing_sdks(), brain.models.check())
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.count(".[anthropic]") == 2


def test_an_answer_is_streamed_and_counted(chain, scripted, spec):
    scripted.say("Hi", Say("Good day to you", thinking="A greeting."))
    model, pieces = chain(spec), []
    model.answer(HELLO, "chat")
    answer = model.answer(replace(HELLO, messages=[Message("user", "Hello again \ud83d")]), "chat", pieces.append)
    assert [piece.kind for piece in pieces] == ["thinking"] * 2 + ["text"] * 4
    assert "".join(piece.text for piece in pieces) == "A greeting.Good day to you"
    assert (answer.message.text, answer.message.thinking) == ("Good day to you", "A greeting.")
    assert (answer.model, answer.stop, answer.usage) == (spec, "done", Usage(input=7, output=7, cached=4))


def test_calls_come_back_and_their_thinking_is_returned_to_its_own_model_alone(chain, scripted, spec):
    scripted.say(Say(Call("weather", city="Oslo"), Call("weather"), thinking="Look it up."), "Rain.", "Rain.")
    answer = chain(spec).answer(WITH_TOOLS, "chat")
    assert answer.stop == "calls"
    assert [json.loads(call.input) for call in answer.message.calls] == [{"city": "Oslo"}, {}]
    results = [ToolResult("rain", call=call.id) for call in answer.message.calls]
    second = replace(WITH_TOOLS, messages=[*HELLO.messages, answer.message, Message("tool", results=results)])
    chain(spec).answer(second, "chat")
    chain(spec.replace("scripted", "other")).answer(second, "chat")
    _, own, other = scripted.requests
    assert own.tools == ["weather"] and own.messages[-2:] == other.messages[-2:] == [("tool", "rain")] * 2
    assert "Look it up." in str(own.body) and "Look it up." not in str(other.body)
    assert "Oslo" in str(own.body) and ("signed-1" in str(own.body)) == own.is_anthropic


def test_calls_that_share_an_index_or_lack_an_id_are_told_apart(chain, scripted):
    calls = [{"index": 0, "id": id, "function": {"name": "weather", "arguments": "{}"}} for id in "ab"]
    calls.append({"index": 1, "function": {"name": "weather"}})
    chunk = {"choices": [{"delta": {"tool_calls": calls}, "finish_reason": "stop"}]}
    scripted.say(Raw(f"data: {json.dumps(chunk)}\n\n"))
    answer = chain(scripted.model).answer(WITH_TOOLS, "chat")
    assert answer.stop == "calls" and [call.input for call in answer.message.calls] == ["{}"] * 3
    assert len({call.id for call in answer.message.calls} - {""}) == 3


def test_a_call_that_was_forbidden_or_cut_short_is_not_returned(chain, scripted, spec):
    scripted.say(Call("weather"), Say(Call("weather"), stop="length"))
    model = chain(spec)
    answers = model.answer(replace(WITH_TOOLS, may_call=False), "chat"), model.answer(WITH_TOOLS, "chat")
    assert [(each.stop, each.message.calls) for each in answers] == [("done", ()), ("length", ())]
    assert scripted.requests[0].tools == ["weather"] and "none" in str(scripted.requests[0].body["tool_choice"])


def test_a_history_is_made_fit_for_the_api(chain, scripted):
    scripted.otherwise = "Hi"
    untidy = [Message("user", "One"), Message("assistant", " "), *AFTER_A_CALL.messages]
    for spec in (scripted.model, scripted.anthropic):
        chain(spec).answer(replace(AFTER_A_CALL, messages=untidy), "chat")
    for request in scripted.requests:
        assert request.messages == [("user", "One\n\nHello"), ("assistant", ""), ("tool", "rain")]
    assert scripted.requests[0].body["messages"][2]["tool_calls"][0]["function"]["arguments"] == "{}"
    _, call, result = (message["content"][0] for message in scripted.requests[1].body["messages"])
    assert call["id"] == result["tool_use_id"] == "functions_weather_0"


def test_cache_marks_leave_out_the_newest_question(chain, scripted):
    scripted.otherwise = "Hi"
    earlier = [Message("user", "One"), Message("assistant", "Two")]
    model = chain(scripted.anthropic)
    for prompt, cache in ((HELLO, False), (HELLO, True), (AFTER_A_CALL, True)):
        model.answer(replace(prompt, messages=[*earlier, *prompt.messages], cache=cache), "chat")

    def marked(body):
        blocks = body["system"] + [block for message in body["messages"] for block in message["content"]]
        return [block.get("text") or block["content"] for block in blocks if "cache_control" in block]

    assert [marked(each.body) for each in scripted.requests] == [[], ["Be brief.", "Two"], ["Be brief.", "Two", "rain"]]


def test_depth_sets_each_providers_reasoning_and_adds_room(chain, scripted):
    scripted.otherwise = "Hi"
    for model in (chain(scripted.model), chain(scripted.anthropic)):
        for depth in ("none", "some", "much", "most"):
            model.answer(replace(HELLO, depth=depth), "chat")
    bodies = [request.body for request in scripted.requests]
    assert [body["reasoning_effort"] for body in bodies[:4]] == ["none", "low", "medium", "high"]
    assert [body["thinking"]["type"] for body in bodies[4:]] == ["disabled"] + ["adaptive"] * 3
    assert [body["output_config"]["effort"] for body in bodies[5:]] == ["medium", "high", "max"]
    assert [body["max_tokens"] for body in bodies] == [50, 4050, 10_050, 24_050] * 2


@pytest.mark.parametrize(
    ("api", "depth", "status", "parameter", "notices"),
    [
        ("model", "much", Status(400, "Unsupported parameter: 'reasoning_effort'"), "reasoning_effort", 1),
        ("model", "much", Status(400, '"gemma3" does not support thinking'), "reasoning_effort", 1),
        ("model", "none", Status(400, "Function tools with reasoning_effort are not supported"), "reasoning_effort", 0),
        ("model", "none", Status(400, "gemma3 does not support tools"), "tools", 1),
        ("model", "none", Status(500, "tools param requires --jinja flag"), "tools", 1),
        ("model", "none", Status(422, "stream_options: Extra inputs are not permitted"), "stream_options", 0),
        ("model", "none", Status(400, "Unsupported: 'max_tokens'. Use 'max_completion_tokens'."), "max_tokens", 0),
        ("anthropic", "none", Status(400, '"thinking.type.disabled" is not supported for this model'), "thinking", 0),
        ("anthropic", "much", Status(400, "This model does not support the effort parameter."), "output_config", 0),
    ],
)
def test_what_a_model_refuses_is_left_out_from_then_on(chain, scripted, api, depth, status, parameter, notices):
    scripted.otherwise = lambda request: status if parameter in request.body else "Hi"
    model, pieces = chain(getattr(scripted, api)), []
    for _ in range(2):
        assert model.answer(replace(AFTER_A_CALL, depth=depth), "chat", pieces.append).message.text == "Hi"
    assert len(scripted.requests) == 3 and "rain" in scripted.requests[-1].text
    assert sum(piece.kind == "notice" for piece in pieces) == notices
    assert model.takes_tools == (parameter != "tools")


def test_a_model_that_cannot_think_with_tools_keeps_its_tools(chain, scripted):
    refusal = Status(400, "Function tools with reasoning_effort are not supported. Set reasoning_effort to 'none'.")
    scripted.otherwise = lambda sent: refusal if sent.tools and sent.body.get("reasoning_effort") != "none" else "Hi"
    model, pieces = chain(scripted.model), []
    for prompt in (WITH_TOOLS, WITH_TOOLS, HELLO):
        model.answer(replace(prompt, depth="much"), "chat", pieces.append)
    assert [each.body["reasoning_effort"] for each in scripted.requests] == ["medium", "none", "none", "medium"]
    assert model.takes_tools and sum(piece.kind == "notice" for piece in pieces) == 1


def test_a_model_with_a_short_output_is_given_less_room_to_think(chain, scripted):
    scripted.say(Status(400, "max_tokens is too large: 24050. This model supports at most 16384"), "Hi")
    chain(scripted.model).answer(replace(HELLO, depth="most"), "chat")
    assert [request.body["max_tokens"] for request in scripted.requests] == [24_050, 4050]


@pytest.mark.parametrize(
    ("message", "error"),
    [
        ("request (5022 tokens) exceeds the available context size (4096 tokens), try increasing it", TooLong),
        ("prompt is too long: 210000 tokens > 200000 maximum", TooLong),
        ("no such model", cingulum.ModelUnavailable),
    ],
)
def test_a_prompt_that_does_not_fit_is_told_apart(chain, scripted, message, error):
    scripted.say(Status(400, message))
    with pytest.raises(cingulum.ModelUnavailable) as raised:
        chain(scripted.model).answer(HELLO, "chat")
    assert raised.type is error


@pytest.mark.parametrize(
    "messages", [["tools.0.input_schema: unknown type"], ["Invalid signature in thinking block"], ["Unknown tools"] * 2]
)
def test_another_complaint_costs_no_feature(chain, scripted, messages):
    scripted.say(*(Status(400, message) for message in messages), "Hi")
    model = chain(scripted.model)
    with pytest.raises(cingulum.ModelUnavailable, match=messages[0]):
        model.answer(WITH_TOOLS, "chat")
    model.answer(WITH_TOOLS, "chat")
    assert scripted.requests[-1].body == scripted.requests[0].body


@pytest.mark.parametrize(("template", "setting"), [(True, True), (False, True), (True, False)])
def test_without_tools_their_results_are_told_in_words(chain, scripted, folder, template, setting):
    configure(folder, f"[model]\ntools = {str(setting).lower()}")
    scripted.has_tools, scripted.otherwise = template, "Hi"
    model = chain(f"llama.cpp:@{scripted.url}")
    assert model.takes_tools == (template and setting)
    model.answer(AFTER_A_CALL, "chat")
    (request,) = scripted.requests
    role, text = request.messages[-1]
    assert (request.tools, role) == ((["weather"], "tool") if template and setting else ([], "user"))
    assert "rain" in text


@dataclass
class Fact:
    title: str
    kind: Literal["fact", "event"] = "fact"
    turns: list[int] = field(default_factory=list)


class Facts(BaseModel):
    facts: list[Fact] = Field(max_length=2)
    best: Fact | None = None


class Tree(BaseModel):
    branches: list["Tree"]


def test_a_schema_is_strict_and_flat(chain, scripted, spec):
    scripted.say({"facts": [{"title": "A dog", "kind": "event", "turns": [1]}], "best": None})
    assert chain(spec).structured("Extract.", "…", Facts, "test") == Facts(facts=[Fact("A dog", "event", [1])])
    (request,) = scripted.requests
    facts = request.schema["properties"]["facts"]
    for shape in (request.schema, facts["items"], request.schema["properties"]["best"]["anyOf"][0]):
        assert shape["additionalProperties"] is False and shape["required"] == list(shape["properties"])
    assert "title" in facts["items"]["properties"] and "$ref" not in str(request.schema)
    assert ("maxItems" in facts) != request.is_anthropic and "maxItems" in str(facts)


@pytest.mark.parametrize("shape", [Tree, dict[str, int], list[Fact], Say])
def test_a_shape_that_no_provider_takes_is_refused(chain, scripted, shape):
    with pytest.raises(cingulum.InvalidInput):
        chain(scripted.model).structured("Extract.", "…", shape, "test")
    assert not scripted.requests


def test_json_is_found_inside_wrapping_when_a_server_refuses_the_schema(chain, scripted):
    wrapped = '<think>{hm}</think>Here:\n```json\n{"title": "A {dog}"}\n```'
    scripted.say(Status(400, "This response_format type is unavailable now"), wrapped)
    assert chain(scripted.model).structured("Extract.", "…", Fact, "test") == Fact("A {dog}")
    assert scripted.requests[1].schema is None and '"title"' in scripted.requests[1].system


@pytest.mark.parametrize("bad", ["", "No facts.", '{"title": "A d', {"title": ["private"]}, [{"title": "a"}] * 2])
def test_bad_json_is_sent_back_once(chain, scripted, bad):
    scripted.say(bad, {"title": "A dog"}, bad, bad)
    model, spent = chain(scripted.model), []
    assert model.structured("Extract.", "…", Fact, "test", spent=spent.append) == Fact("A dog")
    assert len(spent) == 2 and spent[0].input < spent[1].input
    assert "cannot be used" in scripted.requests[1].messages[-1][1]
    with pytest.raises(cingulum.UnusableOutput, match="scripted") as raised:
        model.structured("Extract.", "…", Fact, "test")
    assert len(scripted.requests) == 4 and "private" not in str(raised.value)


@pytest.mark.parametrize(("stop", "words"), [("length", "ran out of room"), ("refusal", "refused")])
def test_an_answer_that_was_stopped_is_no_result_even_if_it_parses(chain, scripted, spec, stop, words):
    scripted.say(Say('{"facts": []}', stop=stop))
    with pytest.raises(cingulum.UnusableOutput, match=words):
        chain(spec).structured("Extract.", "…", Facts, "test")


def test_llama_cpp_is_told_not_to_think_in_the_way_that_its_older_builds_know(chain, scripted):
    scripted.otherwise = "Hi"
    for model, depth in (
        (f"llama.cpp:@{scripted.url}", "none"),
        (f"llama.cpp:@{scripted.url}", "some"),
        (scripted.model, "none"),
    ):
        chain(model).answer(replace(HELLO, depth=depth), "chat")
    assert [each.body.get("chat_template_kwargs") for each in scripted.requests] == [
        {"enable_thinking": False},
        None,
        None,
    ]
