"""Replies with no terminal to draw on: plain text with the rest on standard error, or JSON."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import TYPE_CHECKING

from cingulum.chat.reply import Reply
from cingulum.cli.common import complain, note, show
from cingulum.display import text
from cingulum.errors import Error, InvalidInput, NotFound
from cingulum.records import MAX_REQUEST_BYTES, Hit

if TYPE_CHECKING:
    from cingulum.chat.chat import Chat

KEPT = "This conversation is kept word for word, except for secrets."


def resume(chat: "Chat", id: str) -> None:
    """With no id, the latest other chat."""
    id = id or next((each.id for each in chat.sessions(2) if each.id != chat.session), "")
    if not id:
        raise NotFound("there is no earlier chat in this scope")
    chat.switch(id)


def sources(cited: Mapping[int, Hit]) -> list[str]:
    return [f"[{number}] {text.hit(hit)}" for number, hit in sorted(cited.items())]


def answer(reply: Reply, as_json: bool, **more: object) -> None:
    public = {each.name: getattr(reply, each.name) for each in fields(reply) if not each.name.startswith("_")}
    show({**public, **more}, "\n\n".join(filter(None, [reply.text, "\n".join(sources(reply.sources))])), as_json)
    sys.stdout.flush()
    if not as_json:
        note(*reply.notices)


def _lines() -> Iterator[str]:
    while line := sys.stdin.readline(MAX_REQUEST_BYTES + 1):
        if len(line) > MAX_REQUEST_BYTES:
            raise InvalidInput(f"a message can have {MAX_REQUEST_BYTES // 10**6} MB")
        yield line


def converse(chat: "Chat", as_json: bool) -> bool:
    """A message a line, and with JSON a line for each, even if it failed. Gives whether all were answered."""
    answered = True
    for message in filter(None, map(str.strip, _lines())):
        try:
            answer(chat.send(message), as_json, session=chat.session)
        except Error as error:
            answered = False
            complain(str(error))
            if as_json:
                show({"error": str(error), "session": chat.session}, "", as_json)
                sys.stdout.flush()
        note(*chat.news())
    return answered
