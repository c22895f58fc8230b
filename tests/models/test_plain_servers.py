"""Servers that speak only some of OpenAI's protocol."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from helpers import configure

import cingulum
from cingulum.models.language.messages import Message, Prompt

WHOLE = {"choices": [{"message": {"content": "<think>Hm.</think> Hello."}}], "usage": {"prompt_tokens": "7"}}


def answered_with(body, folder):
    class Plain(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.send_response(200)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    configure(folder, "model.retries = 0")
    with HTTPServer(("127.0.0.1", 0), Plain) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with cingulum.open(embedder="off", model=f"openai:m@http://127.0.0.1:{server.server_port}/v1") as brain:
            return brain.models.chat.answer(Prompt(system="", messages=[Message("user", "Hi")], max_tokens=9), "chat")


def test_an_answer_that_comes_whole_is_read_and_its_thinking_set_apart(folder):
    answer = answered_with(WHOLE, folder)
    assert (answer.message.text, answer.message.thinking, answer.usage.input) == ("Hello.", "Hm.", 7)


def test_an_error_under_a_200_is_quoted(folder):
    with pytest.raises(cingulum.ModelUnavailable, match="no such model"):
        answered_with({"error": "no such model"}, folder)
