"""What the clients write into a message for their own use is not what anyone said."""

import json
import sqlite3
from contextlib import closing

from importers.readers import jsonl, message, read


def test_chatgpt_loses_its_citations_and_keeps_its_names(tmp_path):
    text = (
        '\ue203See \ue200entity\ue202["people", "Ada Byron", 0]\ue201 on it.\ue204 \ue200cite\ue202turn0search3\ue201'
    )
    reply = {"author": {"role": "assistant"}, "content": {"content_type": "text", "parts": [text]}}
    assert read(tmp_path / "c.json", [{"id": "c", "mapping": {"a": {"message": reply}}}]).texts == [
        "See Ada Byron on it."
    ]


def test_openclaw_loses_its_envelope(tmp_path):
    block = ' (untrusted metadata):\n```json\n{\n  "sender_id": "42"\n}\n```\n\n'
    code = "Is this right?\n```json\n{}\n```"
    messages = [
        message(f"Conversation info{block}Sender{block}[Mon 2026-02-23 10:54 GMT-7] {code}"),
        message("[[reply_to_current]] It is.", "assistant"),
        message("[Mon 2026-02-23 11:00 GMT-7] Read HEARTBEAT.md if it exists"),
    ]
    records = ({"type": "message", "id": str(at), "message": each} for at, each in enumerate(messages))
    result = read(tmp_path / "o.jsonl", jsonl({"type": "session", "id": "o", "version": 3}, *records))
    assert result.dialogue == [("user", code), ("assistant", "It is."), ("system", "Read HEARTBEAT.md if it exists")]


def test_a_hermes_message_with_an_image_gives_its_text(tmp_path):
    parts = [{"type": "text", "text": "What is this?"}, {"type": "image_url", "image_url": {"url": "data:,AAAA"}}]
    with closing(sqlite3.connect(tmp_path / "state.db")) as database, database:
        database.execute("CREATE TABLE sessions AS SELECT 's' id, 'cli' source, 1770120000 started_at")
        database.execute("CREATE TABLE messages (id, session_id, role, content, tool_calls, tool_call_id, timestamp)")
        row = (1, "s", "user", f"\0json:{json.dumps(parts)}", None, None, 1770120001)
        database.execute("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    assert read(tmp_path / "state.db").dialogue == [("user", "What is this?")]
