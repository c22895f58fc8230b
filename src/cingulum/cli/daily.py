"""remember, recall, show, list, forget and undo."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from cingulum.cli.common import (
    all_scopes_option,
    brain_option,
    json_option,
    moment,
    note,
    one_of,
    open_brain,
    origin,
    piped_body,
    scope_option,
)
from cingulum.cli.common import show as output
from cingulum.cognition.scopes import EVERY
from cingulum.display import text
from cingulum.errors import InvalidInput, NotFound
from cingulum.records import (
    About,
    Effort,
    Kind,
    Link,
    LinkType,
    Memory,
    RecallOptions,
    State,
    Within,
)
from cingulum.reports import Undone

if TYPE_CHECKING:
    from cingulum.brain import Brain


@click.command()
@click.argument("title", nargs=-1, required=True)
@click.option("--body", default="", help="Why it is so, and how to apply it. - reads standard input.")
@click.option("--kind", type=one_of(Kind), help="Inferred when not given.")
@click.option("--about", type=one_of(About), help="Inferred when not given.")
@click.option("--at", metavar="DATE", help="When it became true. Default: now.")
@click.option("--replaces", metavar="ID", help="The memory that it makes outdated.")
@click.option("--link", "links", nargs=2, multiple=True, metavar="TYPE ID", help="Such as: --link supports ID.")
@scope_option
@brain_option
@json_option
def remember(
    title: Sequence[str],
    body: str,
    kind: Kind | None,
    about: About | None,
    at: str | None,
    replaces: str | None,
    links: Sequence[tuple[LinkType, str]],
    scope: str | None,
    brain: str | None,
    as_json: bool,
) -> None:
    """Keep one fact. TITLE is one line that states it."""
    body = piped_body() if body == "-" else body
    with open_brain(brain, creates=True, embeds=True) as opened:
        saved = opened.remember(
            " ".join(title),
            body,
            kind=kind,
            about=about,
            scope=scope,
            at=moment(at, "--at"),
            replaces=replaces,
            links=[Link(*each) for each in links],
            origin=origin(),
        )
    output(saved, text.saved(saved), as_json)


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", "-n", type=int, default=10, help="The most hits to list.")
@click.option("--within", type=one_of(Within), default="all", help="Search only memories, or only conversations.")
@click.option(
    "--effort", type=one_of(Effort), default="fast", help="thorough has a second model read the best candidates."
)
@click.option("--task", help="What you are working on, to prefer that kind of work.")
@click.option("--since", metavar="DATE", help='Only from then on. "last week" works too.')
@click.option("--until", metavar="DATE", help="Only up to then.")
@click.option("--as-of", metavar="DATE", help="Answer as things stood then.")
@click.option("--budget", type=int, metavar="TOKENS", help="Only the memories that fit in this.")
@click.option("--conversation", is_flag=True, help="Open the conversation described.")
@click.option("--explain", is_flag=True, help="Show what each signal added to each score.")
@scope_option
@all_scopes_option
@brain_option
@json_option
def recall(
    query: Sequence[str],
    limit: int,
    within: Within,
    effort: Effort,
    task: str | None,
    since: str | None,
    until: str | None,
    as_of: str | None,
    budget: int | None,
    conversation: bool,
    explain: bool,
    scope: str | None,
    all_scopes: bool,
    brain: str | None,
    as_json: bool,
) -> None:
    """Find memories and past conversations, in your own words."""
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
    with open_brain(brain, embeds=True) as opened:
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


@click.command()
@click.argument("id")
@brain_option
@json_option
def show(id: str, brain: str | None, as_json: bool) -> None:
    """Show a memory with its history, or a whole conversation."""
    with open_brain(brain) as opened:
        try:
            item = opened.get(id)
        except NotFound:
            item = None
        if isinstance(item, Memory):
            history, profile = opened.history(item.id), opened.profile(item.id)
            learned = {name: value for name, value in asdict(profile).items() if name != "memory"}
            output({**asdict(item), **learned, "history": history}, text.memory(profile, history), as_json)
            return
        try:
            transcript = opened.read(id, start=0)
        except NotFound:
            raise NotFound(f"no memory, turn or session has the id {id!r}") from None
    turns = [text.turn(turn, marked=turn == item) for turn in transcript.turns] or ["Its turns are forgotten."]
    output(transcript, "\n\n".join([text.session_line(transcript.session), *turns]), as_json)


@click.command("list")
@click.option("--sessions", is_flag=True, help="List conversations instead of memories.")
@click.option("--kind", type=one_of(Kind), help="Only this kind.")
@click.option("--about", type=one_of(About), help="Only this subject.")
@click.option("--state", type=one_of(State), default="current", help="Only this state.")
@click.option("--limit", "-n", type=int, default=50, help="The most to list.")
@scope_option
@all_scopes_option
@brain_option
@json_option
def list_(
    sessions: bool,
    kind: Kind | None,
    about: About | None,
    state: State,
    limit: int,
    scope: str | None,
    all_scopes: bool,
    brain: str | None,
    as_json: bool,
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


@click.command()
@click.argument("id")
@brain_option
@json_option
def forget(id: str, brain: str | None, as_json: bool) -> None:
    """Stop recalling a memory, turn or session. Undo brings it back."""
    with open_brain(brain) as opened:
        operation = opened.forget(id)
    done = f"Forgot {id}. `cingulum undo` brings it back." if operation else f"{id} was already forgotten."
    output({"id": id, "operation": operation}, done, as_json)


@click.command()
@click.argument("operation", required=False)
@brain_option
@json_option
def undo(operation: str | None, brain: str | None, as_json: bool) -> None:
    """Take back an operation; by default your last one."""
    with open_brain(brain) as opened:
        undone = opened.undo(operation)
        output(undone, told_of_undo(opened, undone, "`cingulum undo {}`"), as_json)


def told_of_undo(brain: "Brain", undone: Undone, command: str) -> str:
    """`command` is how this door undoes the operation whose id goes in its braces."""
    first = None
    with suppress(NotFound):  # A goal, a reminder or a skill is neither a memory nor a turn.
        first = brain.get(undone.restored[-1]) if undone.restored else None
    named = f': "{first.title}"' if isinstance(first, Memory) and undone.action not in ("import", "sleep") else ""
    done = f"Undid {undone.action} ({text.plural(len(undone.restored), 'item')}{named})."
    if undone.operation:
        done += f" {command.format(text.short(undone.operation))} does it again."
    if undone.skipped:
        done += f" Left alone, as they have changed since: {', '.join(map(text.short, undone.skipped))}."
    return done


COMMANDS = (remember, recall, show, list_, forget, undo)
