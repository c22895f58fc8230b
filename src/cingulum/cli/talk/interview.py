"""The questions of `init`, and the drafts of identity.md and core/*.md that come of them. No model is needed."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.validation import Validator

from cingulum.display.text import harmless
from cingulum.errors import InvalidInput
from cingulum.files import encodings
from cingulum.hooks.connect import disk
from cingulum.intake.redaction import redact


class Question(NamedTuple):
    """The answer goes into `file` word for word, in the place of the braces in `line`."""

    file: str
    words: str
    example: str
    line: str


IDENTITY, USER = "identity.md", "core/user.md"
HEADINGS = {IDENTITY: "# Who you are", USER: "# The user, in their own words"}
QUESTIONS = (
    Question(IDENTITY, "What is the assistant called?", "Juniper", "Your name: {}"),
    Question(IDENTITY, "What is it for?", "a partner for planning and writing", "What you are for: {}"),
    Question(IDENTITY, "How should it sound?", "warm, dry and direct", "Your voice: {}"),
    Question(IDENTITY, "How long should its replies be?", "a few sentences", "The length of your replies: {}"),
    Question(IDENTITY, "What should it never do?", "flatter me", "What the user never wants of you: {}"),
    Question(USER, "What should it call you?", "Sam", "What to call the user: {}"),
    Question(USER, "What do you do?", "I teach chemistry", "What the user does: {}"),
    Question(USER, "What else should it always know?", "I use metric units", "Always bear in mind: {}"),
)


def offer(folder: Path, *, asked_for: bool) -> None:
    invitation = f"\nDraft the assistant's identity, and what it knows of you, in {len(QUESTIONS)} questions?"
    if not asked_for and _choose(invitation, "no", "yes") == "no":
        print("`cingulum init --interview` asks them at any time.")
        return
    print("\nEnter skips a question, and Ctrl-D the rest. Nothing is written until you say so.\n")
    drafts = _drafts(dict(_answers()))
    if not drafts:
        print("With no answers, there is nothing to write.")
    for name, draft in drafts.items():
        print(f"\n{name}\n\n{indent(draft, '    ')}")
        print(_settle(folder / name, draft))


def _answers() -> Iterator[tuple[Question, str]]:
    for question in QUESTIONS:
        try:
            typed = PromptSession[str]().prompt([("bold", f"{question.words} ")], placeholder=partial(_hint, question))
        except EOFError:
            return
        answer = redact(harmless(typed).strip())
        if answer.kinds:
            print(f"A secret is left out of that: {', '.join(sorted(set(answer.kinds)))}.")
        if answer.text:
            yield question, answer.text


def _hint(question: Question) -> FormattedText:
    """Left on the screen, it would pass for the answer."""
    return FormattedText([] if get_app().is_done else [("fg:ansibrightblack", f"such as: {question.example}")])


def _drafts(answers: Mapping[Question, str]) -> dict[str, str]:
    drafts: dict[str, str] = {}
    for question, answer in answers.items():
        line = question.line.format(answer.replace("\n", "\n  "))
        drafts[question.file] = drafts.get(question.file, f"{HEADINGS[question.file]}\n\n") + f"- {line}\n"
    return drafts


def _settle(path: Path, draft: str) -> str:
    """Write the draft if the person agrees. Gives what was done."""
    try:
        if _words(path):
            choice = _choose(f"{path.name} already has your words in it.", "keep", "add", "replace")
        else:
            choice = _choose("Write it?", "no", "yes")
        if choice in ("keep", "no"):
            return "Not written."
        # Read again, since it may have been saved while the question waited.
        old = "" if choice == "replace" else _words(path)
        disk.require_writable(path)
        disk.replace(path, (f"{old}\n\n{draft}" if old else draft).encode())
    except InvalidInput as error:
        raise InvalidInput(f"{path} was not written: {error}") from None
    return harmless(f"Wrote {path}. Edit it at any time; the next reply follows it.")


def _words(path: Path) -> str:
    return encodings.decode(disk.read(path) or b"").rstrip()


def _choose(question: str, default: str, *others: str) -> str:
    """The start of a choice will do. Enter and Ctrl-D take the default."""

    def meant(typed: str) -> list[str]:
        return [each for each in (default, *others) if each.startswith(typed.strip().lower())]

    listed = "/".join([*others, default.upper()])
    validator = Validator.from_callable(lambda typed: bool(meant(typed)), f"Answer {listed.lower()}.")
    try:
        return meant(PromptSession[str](validator=validator).prompt(f"{question} [{listed}] "))[0]
    except EOFError:
        return default
