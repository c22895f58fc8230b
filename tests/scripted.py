"""A language model that says what the test tells it to, behind a real socket on loopback.

It speaks OpenAI's chat completions and Anthropic's messages, so the real SDKs run against it:

    scripted.say(Call("recall", query="dog"), "Her name is Biscuit.")
    with cingulum.open(model=scripted.model) as brain:  # or scripted.anthropic
        ...
    assert "recall" in scripted.requests[0].tools

Each request takes the next step, or `scripted.otherwise` when none is left. Left alone, that is a 400.

    "text"                           words, streamed one by one
    {"a": 1} or [1]                  that JSON, as text
    Call("name", a=1)                a call of a tool
    Say("text", Call(…), Call(…))    several at once; also thinking="…", stop="length" or "refusal", usage=False
    Status(429)                      an HTTP error; also a message, and retry_after
    Hang(), Hang("partial")          silence, until the client hangs up; `scripted.hung_up` is then set
    Cut("partial")                   a connection that breaks part-way; with clean=True it only ends early
    Raw("data: {")                   these bytes as the stream
    lambda request: step             a step that depends on the request

A 429, a 5xx and a cut are tried three times in all, so a lasting failure needs three steps, or `otherwise`.
A token is four characters. What a request shares with the start of an earlier one is reported as cached.
"""

import json
import os
import re
import select
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Call:
    def __init__(self, name, /, **arguments):
        self.name, self.input = name, json.dumps(arguments)


class Say:
    def __init__(self, *parts, thinking="", stop=None, usage=True):
        self.text = "".join(part for part in parts if isinstance(part, str))
        self.calls = [part for part in parts if isinstance(part, Call)]
        self.thinking, self.usage = thinking, usage
        self.stop = stop or ("calls" if self.calls else "done")


@dataclass
class Status:
    code: int
    message: str = "scripted failure"
    retry_after: object = 0


@dataclass
class Hang:
    text: str = ""


@dataclass
class Cut:
    text: str = ""
    clean: bool = False


@dataclass
class Raw:
    body: str


def _text(content):
    if isinstance(content, list):
        return "\n\n".join(filter(None, (_text(block.get("text") or block.get("content")) for block in content)))
    return content or ""


class Request:
    """`messages` holds (role, text) without the system prompt; a tool's result has the role "tool" in both APIs."""

    def __init__(self, path, headers, body):
        self.path, self.headers, self.body = path, headers, body
        self.model = body["model"]
        self.is_anthropic = path.endswith("/messages")
        self.system = _text(body.get("system"))
        self.messages = []
        for message in body["messages"]:
            role, content = message["role"], message.get("content")
            if role == "system":
                self.system += _text(content)
                continue
            blocks = content if isinstance(content, list) else []
            results = [block for block in blocks if block["type"] == "tool_result"]
            self.messages += [("tool", _text([block])) for block in results]
            rest = [block for block in blocks if block not in results] if results else content
            if rest or not results:
                self.messages.append((role, _text(rest)))
        self.tools = [tool.get("function", tool)["name"] for tool in body.get("tools", ())]
        shape = body.get("response_format", {}).get("json_schema") or body.get("output_config", {}).get("format", {})
        self.schema = shape.get("schema")
        self.text = "\n\n".join([self.system, *(text for _, text in self.messages)])


def _words(text):
    return re.findall(r"\s*\S+|\s+", text)


def _halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


def _openai(say, number, read, cached, written):
    """The events of an answer's body, and those that end it."""

    def chunk(choices, **more):
        data = {"id": "c", "object": "chat.completion.chunk", "created": 0, "model": "m", "choices": choices, **more}
        return f"data: {json.dumps(data)}\n\n"

    def delta(finish=None, **fields):
        return chunk([{"index": 0, "delta": fields, "finish_reason": finish}])

    body = [delta(role="assistant", content="")]
    body += [delta(reasoning_content=word) for word in _words(say.thinking)]
    body += [delta(content=word) for word in _words(say.text)]
    for index, call in enumerate(say.calls):
        opening = {"index": index, "id": f"call_{number}_{index}", "type": "function", "function": {"name": call.name}}
        body.append(delta(tool_calls=[opening]))
        body += [delta(tool_calls=[{"index": index, "function": {"arguments": half}}]) for half in _halves(call.input)]
    end = [delta({"done": "stop", "calls": "tool_calls", "length": "length", "refusal": "content_filter"}[say.stop])]
    if say.usage:
        counts = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        end.append(chunk([], usage={**counts, "prompt_tokens_details": {"cached_tokens": cached}}))
    return body, [*end, "data: [DONE]\n\n"]


def _anthropic(say, number, read, cached, written):
    def event(kind, **fields):
        return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"

    blocks = []
    if say.thinking:
        deltas = [{"type": "thinking_delta", "thinking": word} for word in _words(say.thinking)]
        signature = {"type": "signature_delta", "signature": f"signed-{number}"}
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, [*deltas, signature]))
    if say.text:
        blocks.append(({"type": "text", "text": ""}, [{"type": "text_delta", "text": w} for w in _words(say.text)]))
    for index, call in enumerate(say.calls):
        opening = {"type": "tool_use", "id": f"call_{number}_{index}", "name": call.name, "input": {}}
        blocks.append((opening, [{"type": "input_json_delta", "partial_json": half} for half in _halves(call.input)]))
    counts = {"input_tokens": read - cached, "cache_read_input_tokens": cached, "cache_creation_input_tokens": None}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": [], "stop_reason": None}
    body = [event("message_start", message={**message, "usage": {**counts, "output_tokens": 1}})]
    for index, (opening, deltas) in enumerate(blocks):
        body.append(event("content_block_start", index=index, content_block=opening))
        body += [event("content_block_delta", index=index, delta=delta) for delta in deltas]
        body.append(event("content_block_stop", index=index))
    reason = {"done": "end_turn", "calls": "tool_use", "length": "max_tokens", "refusal": "refusal"}[say.stop]
    stop = event("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": written})
    return body, [stop, event("message_stop")]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        """llama.cpp's description of its model."""
        self.close_connection = True
        self.send_response(200 if self.path.startswith("/props") else 404)
        self.end_headers()
        self.wfile.write(json.dumps({"chat_template_caps": {"supports_tools": self.server.script.has_tools}}).encode())

    def do_POST(self):
        self.close_connection = True
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        step, number, cached = self.server.script.take(request)
        with suppress(ConnectionError):
            if isinstance(step, Status):
                self._fail(step)
            elif step == Hang():
                self._hang()
            else:
                self._stream(request, step, number, cached)

    def _fail(self, status):
        body = json.dumps({"type": "error", "error": {"type": "api_error", "message": status.message}}).encode()
        self.send_response(status.code)
        if status.retry_after is not None:
            self.send_header("retry-after", str(status.retry_after))
        if 300 <= status.code < 400:
            self.send_header("location", self.path)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def _stream(self, request, step, number, cached):
        if isinstance(step, Raw):
            body, end = [step.body], []
        else:
            say = step if isinstance(step, Say) else Say(step.text)
            written = len(say.thinking + say.text + "".join(call.input for call in say.calls)) // 4 + 1
            speak = _anthropic if request.is_anthropic else _openai
            body, end = speak(say, number, len(request.text) // 4 + 1, cached, written)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.send_header("connection", "close")
        self.end_headers()
        for event in body + (end if isinstance(step, Say) else []):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(event.encode()), event.encode()))
        if isinstance(step, Hang):
            self._hang()
        elif not isinstance(step, Cut) or step.clean:
            self.wfile.write(b"0\r\n\r\n")

    def _hang(self):
        script = self.server.script
        script.hanging.set()
        while not script.closed:
            if select.select([self.connection], [], [], 0.02)[0]:
                script.hung_up.set()
                return


class Scripted:
    def __init__(self):
        self.requests = []
        self.otherwise = Status(400, "the script has no step left")
        self.hanging, self.hung_up = threading.Event(), threading.Event()
        self.closed = False
        self.has_tools = True
        self._steps = deque()
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.script = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.model = f"openai:scripted@{self.url}/v1"
        self.anthropic = f"anthropic:scripted@{self.url}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def say(self, *steps):
        self._steps.extend(steps)

    def take(self, request):
        with self._lock:
            shared = [len(os.path.commonprefix([request.text, each.text])) for each in self.requests]  # noqa: RUF071
            self.requests.append(request)
            number = len(self.requests)
            step = self._steps.popleft() if self._steps else self.otherwise
        while callable(step):
            step = step(request)
        if isinstance(step, dict | list):
            step = json.dumps(step)
        return Say(step) if isinstance(step, str | Call) else step, number, max(shared, default=0) // 4

    def close(self):
        self.closed = True
        self._server.shutdown()
        self._server.server_close()
