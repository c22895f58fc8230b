"""remember, recall, show, list, forget and undo."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from cingulum.cli.common import AllScopesOption, BrainOption, JsonOption, ScopeOption, moment, note, open_brain, origin
from cingulum.cli.common import show as output
from cingulum.cognition.scopes import EVERY
from cingulum.display import text
from cingulum.errors import InvalidInput, NotFound
from cingulum.records import MAX_REQUEST_BYTES, About, Effort, Kind, Memory, RecallOptions, State, Within

app = typer.Typer()

IdArgument = Annotated[str, typer.Argument(help="A memory, a turn or a session. The first characters will do.")]


@app.command()
def remember(
    title: Annotated[list[str], typer.Argument(help="One line that states the fact.")],
    body: Annotated[str, typer.Option(help="Why it is so, and how to apply it. - reads standard input.")] = "",
    kind: Annotated[Kind | None, typer.Option(help="Inferred when not given.")] = None,
    about: Annotated[About | None, typer.Option(help="Inferred when not given.")] = None,
    at: Annotated[str | None, typer.Option(metavar="DATE", help="When it became true. Default: now.")] = None,
    replaces: Annotated[str | None, typer.Option(metavar="ID", help="The memory that it makes outdated.")] = None,
    scope: ScopeOption = None,
    brain: BrainOption = None,
    as_json: JsonOption = False,
) -> None:
    """Keep one fact."""
    body = sys.stdin.read(MAX_REQUEST_BYTES) if body == "-" else body
    with open_brain(brain) as opened:
        saved = opened.remember(
            " ".join(title),
            body,
            kind=kind,
            about=about,
            scope=scope,
            at=moment(at, "--at"),
            replaces=replaces,
            origin=origin(),
        )
    output(saved, text.saved(saved), as_json)


@app.command()
def recall(
    query: Annotated[list[str], typer.Argument(help="What you are looking for, in your own words.")],
    limit: Annotated[int, typer.Option("--limit", "-n", help="The most hits to list.")] = 10,
    within: Annotated[Within, typer.Option(help="Search only memories, or only conversations.")] = "all",
    effort: Annotated[Effort, typer.Option(help="thorough has a second model read the best candidates.")] = "fast",
    task: Annotated[str | None, typer.Option(help="What you are working on, to prefer that kind of work.")] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help='Only from then on. "last week" works too.')] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Only up to then.")] = None,
    as_of: Annotated[str | None, typer.Option(metavar="DATE", help="Answer as things stood then.")] = None,
    budget: Annotated[int | None, typer.Option(metavar="TOKENS", help="Only the memories that fit in this.")] = None,
    conversation: Annotated[bool, typer.Option("--conversation", help="Open the conversation described.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show what each signal added to each score.")] = False,
    scope: ScopeOption = None,
    all_scopes: AllScopesOption = False,
    brain: BrainOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find memories and past conversations."""
    scope = EVERY if all_scopes else scope
    if conversation + (budget is not None) + explain > 1:
        raise InvalidInput("--budget, --conversation and --explain each shape the output; choose one")
    asked = " ".join(query)
    options = RecallOptions(
        scope=scope,
        effort=effort,
        task=task,
        since=moment(since, "--since"),
        until=moment(until, "--until", end=True),
        as_of=moment(as_of, "--as-of", end=True),
    )
    with open_brain(brain) as opened:
        if conversation:
            episode = opened.episode(asked, limit, **options)
            found = episode.found
            output(episode, text.episode(episode), as_json)
        elif budget is not None:
            brief = opened.brief(asked, budget, **options)
            found = brief.found
            output(brief, text.brief(brief), as_json)
        else:
            found = opened.recall(asked, limit, within=within, **options)
            output(found, text.hits(found, scope=scope == EVERY, explain=explain), as_json)
    if found.verdict == "abstain" and scope is None and not as_json:
        note("Other projects were not searched; --all-scopes looks in them too.")
    note(*found.degraded, *found.hints)


@app.command()
def show(id: IdArgument, brain: BrainOption = None, as_json: JsonOption = False) -> None:
    """Show a memory with its history, or a whole conversation."""
    with open_brain(brain) as opened:
        try:
            item = opened.get(id)
        except NotFound:
            item = None
        if isinstance(item, Memory):
            history = opened.history(item.id)
            output({**asdict(item), "history": history}, text.memory(item, history), as_json)
            return
        try:
            transcript = opened.read(id, start=0)
        except NotFound:
            raise NotFound(f"no memory, turn or session has the id {id!r}") from None
    turns = [text.turn(turn, marked=turn == item) for turn in transcript.turns] or ["Its turns are forgotten."]
    output(transcript, "\n\n".join([text.session_line(transcript.session), *turns]), as_json)


@app.command("list")
def list_(
    sessions: Annotated[bool, typer.Option("--sessions", help="List conversations instead of memories.")] = False,
    kind: Annotated[Kind | None, typer.Option(help="Only this kind.")] = None,
    about: Annotated[About | None, typer.Option(help="Only this subject.")] = None,
    state: Annotated[State, typer.Option(help="Only this state.")] = "current",
    limit: Annotated[int, typer.Option("--limit", "-n", help="The most to list.")] = 50,
    scope: ScopeOption = None,
    all_scopes: AllScopesOption = False,
    brain: BrainOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the newest memories, or conversations."""
    scope = EVERY if all_scopes else scope
    with open_brain(brain) as opened:
        if sessions:
            talks = opened.sessions(scope=scope, limit=limit)
            listed, lines = list[object](talks), list(map(text.session_line, talks))
        else:
            kept = opened.memories(scope=scope, kind=kind, about=about, state=state, limit=limit)
            listed, lines = list[object](kept), [text.memory_line(each, scope=scope == EVERY) for each in kept]
    nothing = "None." if scope == EVERY else "None in this scope; --all-scopes looks in every project."
    output(listed, "\n".join(lines) or nothing, as_json)
    if len(listed) == limit:
        note(f"These are the newest {limit}; --limit lists more.")


@app.command()
def forget(id: IdArgument, brain: BrainOption = None, as_json: JsonOption = False) -> None:
    """Stop recalling something. Undo brings it back."""
    with open_brain(brain) as opened:
        operation = opened.forget(id)
    done = f"Forgot {id}. `cingulum undo` brings it back." if operation else f"{id} was already forgotten."
    output({"id": id, "operation": operation}, done, as_json)


@app.command()
def undo(
    operation: Annotated[str | None, typer.Argument(help="Default: your last remember, forget or import.")] = None,
    brain: BrainOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take back a change."""
    with open_brain(brain) as opened:
        undone = opened.undo(operation)
        first = opened.get(undone.restored[-1]) if undone.restored else None
    named = f': "{first.title}"' if isinstance(first, Memory) and undone.action != "import" else ""
    done = f"Undid {undone.action} ({text.plural(len(undone.restored), 'item')}{named})."
    if undone.operation:
        done += f" `cingulum undo {text.short(undone.operation)}` does it again."
    if undone.skipped:
        done += f" Left alone, as they have changed since: {', '.join(map(text.short, undone.skipped))}."
    output(undone, done, as_json)
