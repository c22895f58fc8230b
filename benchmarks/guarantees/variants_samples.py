"""A small, clean file of each format that Cingulum reads, and what the product makes of such a file."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from cingulum import settings
from cingulum.errors import Error
from cingulum.files import core, reading
from cingulum.files.folder import Folder
from cingulum.importers.items import Conversation, Note, Said
from cingulum.importers.sources import scan
from cingulum.mind.skills import bundle
from cingulum.records import Problem

# The first could have its day or its month first; the others settle that.
TIMES = ("2024-03-05T09:30:00Z", "2024-03-25T14:00:00Z", "2024-03-26T00:15:00Z", "2024-03-27T12:45:00Z")
SAID = (
    ("user", "Book the café for Zoë, it’s €40"),
    ("assistant", 'Booked; they said "see you".\nBring cash, please.'),
    ("user", "And the naïve résumé?"),
    ("assistant", "Sent on Tuesday"),
)
_ROWS = [(f"{n}f0e1d2c-0000-4000-8000-00000000000{n}", at, *SAID[n]) for n, at in enumerate(TIMES)]
_FACTS = ("Zoë’s café opens at nine", "Rent is €900, due on the first", "The résumé is in the blue folder")
_FILE_TIME = 1_600_000_000


@dataclass(frozen=True)
class Result:
    """What was read, in order, and every message about what was not."""

    facts: tuple[object, ...] = ()
    messages: tuple[str, ...] = ()


def imported(path: Path) -> Result:
    items = [item for source in scan(path) for item in source.read()]
    facts: list[object] = []
    for item in items:
        if isinstance(item, Said):
            # Made-up names and keys are digests of the spelling, with or without a zone.
            name = re.sub("-[0-9a-f]{20}$", "", item.conversation.id)
            facts.append((replace(item.conversation, id=name), replace(item.turn, key=None)))
        elif not isinstance(item, Problem | Conversation):
            facts.append(replace(item, line=None) if isinstance(item, Note) else item)
    return Result(tuple(facts), tuple(item.message for item in items if isinstance(item, Problem)))


def memory_file(path: Path) -> Result:
    page = reading.read(Folder(path.parent), path.name)
    assert page
    sheet = page.sheet()
    return Result((sheet.id, *page.wording(sheet), *sorted(sheet.values.items())))


def core_file(path: Path) -> Result:
    return Result(tuple(core.read(path).split()))


def skill(path: Path) -> Result:
    document = bundle.passed(bundle.read_folder(path.parent)).document
    return Result((*sorted(document.fields.items()), *document.body.split()))


def config(path: Path) -> Result:
    return Result((settings.load(path.parent),))


@dataclass(frozen=True)
class Sample:
    """`shape` is json, jsonl, table, prose, front (Markdown with front matter) or toml."""

    format: str
    file: str
    shape: str
    text: str
    reader: Callable[[Path], Result] = imported

    def read(self, data: bytes, folder: Path) -> Result:
        (path := folder / self.file).write_bytes(data)
        os.utime(path, (_FILE_TIME, _FILE_TIME))
        try:
            return self.reader(path)
        except Error as error:
            return Result(messages=(str(error),))
        finally:
            path.unlink()


def _lines(format: str, *records: object) -> Sample:
    return Sample(format, "a.jsonl", "jsonl", "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records))


def _document(format: str, value: object) -> Sample:
    return Sample(format, "a.json", "json", json.dumps(value, ensure_ascii=False, indent=2) + "\n")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if {*text} & {*',"\n'} else text


def _table(format: str, header: str, rows: list[tuple[str, ...]]) -> Sample:
    return Sample(format, "a.csv", "table", header + "\n" + "".join(",".join(map(_quoted, row)) + "\n" for row in rows))


def _blocks(text: str, kind: str = "text") -> list[dict[str, str]]:
    return [{"type": kind, "text": text}]


def _claude_code(id: str, at: str, role: str, text: str) -> object:
    message = {"role": role, "content": _blocks(text)}
    return {"type": role, "uuid": id, "sessionId": "s1", "cwd": "/srv/shop", "timestamp": at, "message": message}


def _codex(id: str, at: str, role: str, text: str) -> object:
    payload = {"type": "message", "role": role, "content": _blocks(text, "input_text")}
    return {"timestamp": at, "type": "response_item", "payload": payload}


def _openclaw(id: str, at: str, role: str, text: str) -> object:
    message = {"role": role, "content": _blocks(text)}
    return {"type": "message", "id": id, "parentId": None, "timestamp": at, "message": message}


def _chatgpt(name: str, rows: list[tuple[str, ...]]) -> object:
    nodes, parent = {}, None
    for id, at, role, text in rows:
        content = {"content_type": "text", "parts": [text]}
        message = {"id": id, "author": {"role": role}, "create_time": at, "content": content}
        nodes[id], parent = {"id": id, "parent": parent, "message": message}, id
    return {"conversation_id": name, "title": "Café", "current_node": parent, "mapping": nodes}


def _claude_ai(name: str, rows: list[tuple[str, ...]]) -> object:
    messages = [{"uuid": id, "sender": role, "created_at": at, "text": text} for id, at, role, text in rows]
    return {"uuid": name, "name": "Café", "chat_messages": messages}


def _shelved(id: str, at: str, role: str, text: str) -> object:
    turn = {"id": id, "session": "s1", "scope": "", "state": "current", "speaker": role, "text": text, "at": at}
    return {"cingulum": "turn", **turn}


_MESSAGES = [{"role": role, "timestamp": at, "content": text} for _, at, role, text in _ROWS]
_MEMORY = f"""---
id: mabcdefghijklmnopqrs
kind: decision
about: project
origin: agent
standing: unreviewed
state: current
scope: acme:web
at: '{TIMES[1]}'
written_at: '{TIMES[2]}'
pinned: true
version: 1
---
# {_FACTS[0]}

{_FACTS[1]}.
"""
_NOTES = f"# Home\n\n- {_FACTS[0]}\n- {_FACTS[1]}\n\n# Work\n\n- {_FACTS[2]}\n"
_CONFIG = """# Zoë’s settings
off = ["skills", "goals"]

[recall]
wait_seconds = 2.5
rerank_pool = 20
weights = "café/weights.json"

[files]
trust_edits = true
"""

SAMPLES = (
    _lines("Claude Code", *(_claude_code(*row) for row in _ROWS)),
    _lines(
        "Codex",
        {"timestamp": TIMES[0], "type": "session_meta", "payload": {"id": "s1", "cwd": "/srv/shop"}},
        *(_codex(*row) for row in _ROWS),
    ),
    _lines("OpenClaw", {"type": "session", "id": "s1", "version": 3}, *(_openclaw(*row) for row in _ROWS)),
    _document("ChatGPT", [_chatgpt("c1", _ROWS[:2]), _chatgpt("c2", _ROWS[2:])]),
    _document("claude.ai", [_claude_ai("c1", _ROWS[:2]), _claude_ai("c2", _ROWS[2:])]),
    _document("claude.ai memories", [{"conversations_memory": _NOTES}]),
    _document("Hermes session", {"session_id": "s1", "session_start": TIMES[0], "messages": _MESSAGES}),
    _lines("Hermes log", {"role": "session_meta"}, *_MESSAGES),
    _lines("Plain chat, JSON Lines", *_MESSAGES),
    _document("Plain chat, JSON", _MESSAGES),
    _table("Plain chat, CSV", "timestamp,role,content", [row[1:] for row in _ROWS]),
    _table("Plain chat, CSV with sessions", "speaker,text,session,time", [(*r[2:], "s1", r[1]) for r in _ROWS]),
    _table("Exchanges, CSV", "prompt,response", [(SAID[0][1], SAID[1][1]), (SAID[2][1], SAID[3][1])]),
    _lines(
        "MCP memory",
        {"type": "entity", "name": "Zoë", "entityType": "person", "observations": _FACTS[1:]},
        {"type": "relation", "from": "Zoë", "to": "Café Blau", "relationType": "works_at"},
    ),
    _document(
        "mem0", {"results": [{"id": n, "memory": fact, "created_at": TIMES[n]} for n, fact in enumerate(_FACTS)]}
    ),
    _table("mem0, CSV", "id,created_at,memory", [(str(n), TIMES[n], fact) for n, fact in enumerate(_FACTS)]),
    _lines("Export, shelf", {"cingulum": "session", "id": "s1", "source": "chat"}, *(_shelved(*r) for r in _ROWS)),
    Sample("Export, memory", "a.md", "front", _MEMORY),
    Sample("Notes, Markdown", "a.md", "prose", _NOTES),
    Sample("Notes, text", "a.txt", "prose", "".join(f"{fact}\n" for fact in _FACTS)),
    Sample("Hermes memory", "MEMORY.md", "prose", "\n§\n".join(_FACTS) + "\n"),
    Sample(
        "Claude Code memory",
        "a.md",
        "front",
        f"---\nname: cafe\ndescription: {_FACTS[0]}\ntype: project\nmodified: {TIMES[1]}\n---\n{_FACTS[1]}.\n",
    ),
    Sample("Memory file", "a.md", "front", _MEMORY, memory_file),
    Sample("Memory file, typed", "a.md", "front", f"---\nkind: rule\nscope: acme\n---\n# {_FACTS[0]}\n", memory_file),
    Sample("Identity and core", "identity.md", "prose", _NOTES, core_file),
    Sample(
        "SKILL.md",
        "SKILL.md",
        "front",
        "---\nname: book-cafe\ndescription: Books Zoë’s café for a meeting\n---\n# Steps\n\n1. Ring the café.\n",
        skill,
    ),
    Sample("config.toml", "config.toml", "toml", _CONFIG, config),
)
