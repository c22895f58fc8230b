"""init, status, faculties and reindex."""

import click

from cingulum.cli.common import (
    brain_option,
    json_option,
    note,
    open_brain,
    progress_bars,
    show,
)
from cingulum.cli.talk import at_terminal
from cingulum.display import tending, text
from cingulum.errors import InvalidInput
from cingulum.remote.address import is_address
from cingulum.settings import CONFIG_FILE, STARTER_CONFIG, default_location

_NEXT_STEPS = """\
Conversations that you import are kept word for word, except for secrets, and stay {where}.

  cingulum connect CLIENT     give it to a coding agent, such as claude-code
  cingulum import PATH        bring in your history
  cingulum remember "..."     keep a fact
  cingulum recall "..."       find either, in your own words
  cingulum chat               talk to an assistant that remembers, with a model of your choice
  cingulum ui                 search, review and correct it in a web page"""


@click.command()
@click.option(
    "--interview/--no-interview",
    default=None,
    help="Draft identity.md and core/user.md from a few questions. Default: offer it at a terminal, if there are none.",
)
@brain_option
@json_option
def init(interview: bool | None, brain: str | None, as_json: bool) -> None:
    """Create the brain, fetch its embedder, and offer to draft an identity."""
    if is_address(brain or default_location()):
        raise InvalidInput("init needs a local brain; for one on a server, run `cingulum login URL`")
    can_ask = at_terminal() and not as_json
    if interview and not can_ask:
        raise InvalidInput("the interview needs a person at a terminal, and prints no JSON")
    with open_brain(brain, creates=True) as opened:
        config = opened.path / CONFIG_FILE
        if not config.exists():
            config.write_text(STARTER_CONFIG, encoding="utf-8")
        note(*opened.reindex(missing_only=True))
        steps = _NEXT_STEPS.format(where="in PostgreSQL" if opened.settings.record.url else "on this machine")
        show(opened.status(), f"Your brain is in {opened.path}.\n{steps}", as_json)
        if interview or (interview is None and can_ask and not (opened.core.identity() or opened.core.documents())):
            from cingulum.cli.talk.interview import offer

            offer(opened.path, asked_for=bool(interview))


@click.command()
@brain_option
@json_option
def status(brain: str | None, as_json: bool) -> None:
    """Show what the brain holds, and what is degraded."""
    with open_brain(brain) as opened:
        state = opened.status()
    show(state, text.status(state), as_json)


@click.command()
@click.option("--missing", is_flag=True, help="Only finish what is not indexed yet.")
@brain_option
@json_option
def reindex(missing: bool, brain: str | None, as_json: bool) -> None:
    """Build the index again from the record."""
    with open_brain(brain) as opened, progress_bars() as progress:
        note(*opened.reindex(missing_only=missing, progress=progress))
        state = opened.status()
    show(state, f"Indexed {text.plural(state.memories, 'memory')} and {text.plural(state.turns, 'turn')}.", as_json)


@click.command()
@brain_option
@json_option
@click.option("--off", multiple=True, metavar="NAME", help="Switch a part off, in config.toml.")
@click.option("--on", multiple=True, metavar="NAME", help="Switch it on again.")
def faculties(brain: str | None, as_json: bool, off: tuple[str, ...], on: tuple[str, ...]) -> None:
    """List each part with its state, its cost, how often it fired, and how the agent took it."""
    if off or on:
        from cingulum.faculties.roster import require_parts
        from cingulum.inside.switches import switch_in_config

        require_parts([*off, *on])
        if is_address(brain or default_location()):
            raise InvalidInput("on a server, a part is switched on the map in its web page")
        with open_brain(brain) as opened:
            for name in (*off, *on):
                switch_in_config(opened.path, name, on=name in on)
    with open_brain(brain) as opened:
        parts = opened.parts()
    show(parts, tending.parts(parts), as_json)


COMMANDS = (init, status, faculties, reindex)
