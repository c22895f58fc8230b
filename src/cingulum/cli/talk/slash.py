"""The chat's slash commands, and their completion."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import TYPE_CHECKING, NamedTuple

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from cingulum.cli.daily import told_of_undo
from cingulum.cli.talk import plain
from cingulum.display import text
from cingulum.errors import Error, InvalidInput
from cingulum.records import Mode, Usage

if TYPE_CHECKING:
    from cingulum.cli.talk.conversation import Conversation

LISTED = 10
MODES: dict[Mode, str] = {
    "auto": "Chooses for each message",
    "chat": "One recall and a short answer",
    "think": "Reasons, in one pass",
    "agent": "Uses tools in a loop",
    "research": "Searches in rounds, and cites",
    "deep": "Research with the deepest synthesis",
    "max": "A wide search, each item verified",
}
KEYS = {
    "Enter": "Send",
    "Alt-Enter, Ctrl-J, \\ Enter": "Begin a new line",
    "↑ ↓, Ctrl-R": "Browse or search your earlier messages",
    "Tab": "Complete a command, a mode or an id",
    "Ctrl-C": "Stop a reply and keep it, or set your text aside",
    "Ctrl-D": "Leave",
}
# "/etc/hosts is empty" is a message.
_COMMAND = re.compile(r"/([A-Za-z]*)(?:\s+(.*))?", re.DOTALL)


class Command(NamedTuple):
    """`takes` is in brackets if it may be left out. `offers` maps each completion to what it stands for."""

    act: Callable[["Conversation", str], object]
    takes: str
    help: str
    offers: Callable[["Conversation"], Mapping[str, str]] = lambda _: {}


def obeyed(talk: "Conversation", typed: str) -> bool:
    """Carry it out, if it is a command."""
    if not (match := _COMMAND.fullmatch(typed.rstrip())):
        return False
    name, rest = match[1].lower() or "help", match[2] or ""
    name = "quit" if name == "exit" else name
    if (command := COMMANDS.get(name)) is None:
        near = "".join(f" Did you mean /{each}?" for each in get_close_matches(name, COMMANDS, 1))
        raise InvalidInput(f"There is no /{name}.{near} To send it as a message, begin with a space.")
    if (rest and not command.takes) or (not rest and command.takes[:1].isalpha()):
        raise InvalidInput(f"Usage: /{name} {command.takes}")
    command.act(talk, rest)
    return True


class Completions(Completer):
    def __init__(self, talk: "Conversation") -> None:
        self._talk = talk

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        name, space, begun = document.text_before_cursor.partition(" ")
        offers: Mapping[str, str] = {}
        if name.startswith("/") and not space:
            begun, offers = name, {f"/{each}": command.help for each, command in COMMANDS.items()}
        elif name.startswith("/") and name[1:] in COMMANDS:
            try:
                offers = COMMANDS[name[1:]].offers(self._talk)
            except Error:  # The command itself reports it.
                return
        for word, meaning in offers.items():
            if word.startswith(begun):
                yield Completion(text.harmless(word), -len(begun), display_meta=text.harmless(meaning))


def _table(talk: "Conversation", rows: Iterable[tuple[str, str]]) -> None:
    table = Table.grid(padding=(0, 2))
    for name, meaning in rows:
        table.add_row(Text(name, "cyan"), Text(meaning))
    talk.screen.console.print(Padding.indent(table, 2))


def _list(talk: "Conversation", lines: Iterable[str], nothing: str) -> None:
    for line in list(lines) or [nothing]:
        talk.screen.aside(line, "")


def _help(talk: "Conversation", _: str) -> None:
    _table(talk, [*((f"/{name} {each.takes}", each.help) for name, each in COMMANDS.items()), ("", ""), *KEYS.items()])


def _mode_named(name: str) -> Mode:
    for mode in MODES:
        if mode == name.lower():
            return mode
    raise InvalidInput(f"The modes are {', '.join(MODES)}.")


def _mode(talk: "Conversation", rest: str) -> None:
    match rest.split(maxsplit=1):
        case [name, message]:
            talk.send(message, _mode_named(name))
        case [name]:
            talk.chat.mode = mode = _mode_named(name)
            talk.screen.aside(f"{mode}: {MODES[mode].lower()}.")
        case _:
            _table(talk, ((f"{mode}{' (now)' * (mode == talk.chat.mode)}", what) for mode, what in MODES.items()))


def _retry(talk: "Conversation", mode: str) -> None:
    if not talk.message:
        raise InvalidInput("Nothing has been said in this chat yet.")
    talk.send(talk.message, _mode_named(mode) if mode else None)


def _new(talk: "Conversation", _: str) -> None:
    talk.switch(None)
    talk.screen.aside("A new chat. /resume goes back.")


def _sessions(talk: "Conversation", _: str) -> None:
    chats = talk.chat.sessions()
    lines = (text.session_line(each) + " (this one)" * (each.id == talk.chat.session) for each in chats)
    _list(talk, lines, "No earlier chats in this scope.")


def _memories(talk: "Conversation", query: str) -> None:
    if query:
        found = talk.brain.recall(query, LISTED, within="memories")
        _list(talk, [text.hits(found), *found.degraded], "")
    else:
        _list(talk, map(text.memory_line, talk.brain.memories(limit=LISTED)), "No memories in this scope.")


def _sources(talk: "Conversation", _: str) -> None:
    if (reply := talk.reply) is None:
        raise InvalidInput("There is no finished reply to show them for.")
    cited = {hit.id for hit in reply.sources.values()}
    others = [text.hit(hit) for hit in reply.memories if hit.id not in cited]
    _list(talk, [*plain.sources(reply.sources), *others], "No memory went into the last reply.")


def _thinking(talk: "Conversation", _: str) -> None:
    talk.screen.aside(talk.stream.thinking.strip() or "The last reply came with no thinking.")


def _remember(talk: "Conversation", fact: str) -> None:
    title, _, body = fact.partition("\n")
    saved = talk.brain.remember(title, body, origin="person")
    talk.screen.aside(text.saved(saved, settle="/forget that one"))


def _forget(talk: "Conversation", id: str) -> None:
    changed = talk.brain.forget(id)
    talk.screen.aside(f"Forgot {id}. /undo brings it back." if changed else f"{id} was already forgotten.")


def _undo(talk: "Conversation", operation: str) -> None:
    talk.screen.aside(told_of_undo(talk.brain, talk.brain.undo(operation or None), "/undo {}"))


def _usage(talk: "Conversation", _: str) -> None:
    def tokens(usage: Usage) -> str:
        return f"{usage.input:,} tokens in ({usage.cached:,} cached), {usage.output:,} out"

    if talk.reply:
        talk.screen.aside(f"Last reply: {tokens(talk.reply.usage)}, by {talk.reply.model}")
    talk.screen.aside(f"Replies since you began: {tokens(talk.usage)}")
    today = (Usage(each.input, each.output, each.cached) for each in talk.brain.models.spent())
    talk.screen.aside(f"Today, with background work: {tokens(sum(today, Usage()))}")


def _quit(*_: object) -> None:
    raise EOFError


def _modes(_: "Conversation") -> dict[str, str]:
    return {str(mode): what for mode, what in MODES.items()}


def _chats(talk: "Conversation") -> dict[str, str]:
    chats = (each for each in talk.chat.sessions() if each.id != talk.chat.session)
    return {each.id: f"{text.day(each.ended_at)} {' '.join(each.title.split())}" for each in chats}


def _forgettable(talk: "Conversation") -> dict[str, str]:
    used = {hit.id: hit.text for hit in talk.reply.memories} if talk.reply else {}
    newest = {each.id: each.title for each in talk.brain.memories()}
    return {text.short(id): words.partition("\n")[0] for id, words in (used | newest).items()}


COMMANDS = {
    "help": Command(_help, "", "List the commands and keys"),
    "mode": Command(_mode, "[MODE [MESSAGE]]", "List the modes, pin one, or use one for a message", _modes),
    "retry": Command(_retry, "[MODE]", "Send the last message again", _modes),
    "sources": Command(_sources, "", "Show what the last reply was given, and cited"),
    "thinking": Command(_thinking, "", "Show all of the last reply's thinking"),
    "memories": Command(_memories, "[QUERY]", "List the newest memories, or search them"),
    "remember": Command(_remember, "FACT", "Keep a fact, as verified by you"),
    "forget": Command(_forget, "ID", "Stop recalling a memory, turn or chat", _forgettable),
    "undo": Command(_undo, "[OPERATION]", "Take back the last change to memory"),
    "new": Command(_new, "", "Begin a new chat"),
    "sessions": Command(_sessions, "", "List earlier chats"),
    "resume": Command(lambda talk, id: talk.switch(id), "[ID]", "Go on with a chat, or the latest", _chats),
    "usage": Command(_usage, "", "Show the tokens used"),
    "quit": Command(_quit, "", "Leave"),
}
