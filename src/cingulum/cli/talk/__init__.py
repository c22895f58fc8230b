"""chat and ask. They import the rest of this package only when they run, so that other commands start quickly."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from cingulum.cli.common import brain_option, json_option, note, one_of, open_brain, origin, show
from cingulum.display import text
from cingulum.errors import InvalidInput, ModelUnavailable
from cingulum.records import Mode

if TYPE_CHECKING:
    from cingulum.brain import Brain

mode_option = click.option("--mode", type=one_of(Mode), help="How deeply to think. Default: the setting chat.mode.")
model_option = click.option(
    "--model", multiple=True, metavar="SPEC", help="Such as ollama:qwen3. Repeat it for fallbacks. Default: model.chat."
)


def at_terminal() -> bool:
    return origin() == "person" and sys.stdout.isatty()


@click.command()
@click.option("--resume", "-r", is_flag=False, flag_value="", metavar="[ID]", help="Go on with a chat, or the latest.")
@click.option("--list", "only_list", is_flag=True, help="List earlier chats.")
@mode_option
@model_option
@brain_option
@json_option
def chat(
    resume: str | None, only_list: bool, mode: Mode | None, model: Sequence[str], brain: str | None, as_json: bool
) -> int:
    """Talk to an assistant that remembers. With no terminal, each line of input is a message."""
    with open_brain(brain, creates=not only_list and resume is None, embeds=not only_list, model=model) as opened:
        if only_list:
            from cingulum.chat.chat import earlier

            chats = earlier(opened)
            show(chats, "\n".join(map(text.session_line, chats)) or "No earlier chats in this scope.", as_json)
            return 0
        if at_terminal() and not as_json:
            from cingulum.cli.talk.conversation import Conversation

            note(*opened.models.chat.missing_sdks())
            Conversation(opened, mode).run(resume)
            return 0
        return _chat_plainly(opened, resume, mode, as_json)


def _chat_plainly(brain: "Brain", resume: str | None, mode: Mode | None, as_json: bool) -> int:
    from cingulum.chat.chat import Chat
    from cingulum.cli.talk import plain

    with Chat(brain, mode=mode) as chat:
        if resume is not None:
            plain.resume(chat, resume)
        note(f"{plain.KEPT} `cingulum chat --resume {chat.session}` goes on with it.")
        answered = plain.converse(chat, as_json)
    note(*chat.news())
    return 0 if answered else 1


@click.command()
@click.argument("question", nargs=-1, required=True)
@mode_option
@model_option
@brain_option
@json_option
def ask(question: Sequence[str], mode: Mode | None, model: Sequence[str], brain: str | None, as_json: bool) -> None:
    """Answer one question from memory, with sources. With no language model, list the evidence."""
    from cingulum.chat.chat import Chat
    from cingulum.cli.talk import plain

    if not (asked := " ".join(question).strip()):
        raise InvalidInput("the question is empty")
    with open_brain(brain, embeds=True, model=model) as opened:
        try:
            chat = Chat(opened, mode=mode)
        except ModelUnavailable as error:
            _list_evidence(opened, asked, mode, f"No answer was written, as {error}", as_json)
            return
        with chat:
            if sys.stdout.isatty() and not as_json:
                from cingulum.cli.talk.screen import Screen, Stream

                with Stream(Screen()) as stream:
                    stream.finish(chat.ask(asked, stream.take))
            else:
                plain.answer(chat.ask(asked), as_json)
        note(*chat.news())


def _list_evidence(brain: "Brain", question: str, mode: Mode | None, why: str, as_json: bool) -> None:
    from cingulum.cli.talk import plain

    found = brain.research(question, mode=mode if mode in ("deep", "max") else "research", use_model=False)
    sources = dict(enumerate(found.evidence, 1))
    note(why, *found.degraded)
    listed = ["The nearest evidence:", *plain.sources(sources)] if sources else [text.NOTHING_SOLID]
    result = {"text": None, "sources": sources, "missing": found.missing, "notices": [why, *found.degraded]}
    show(result, "\n".join(listed), as_json)


COMMANDS = (chat, ask)
