"""init, status, reindex and mcp."""

import os

import click

from cingulum.cli.common import (
    brain_option,
    json_option,
    note,
    open_brain,
    progress_bars,
    scope_option,
    show,
)
from cingulum.display import text
from cingulum.settings import CONFIG_FILE, STARTER_CONFIG

_NEXT_STEPS = """\
Conversations that you import are kept word for word, except for secrets, and stay on this machine.

  cingulum import PATH        bring in your history
  cingulum remember "..."     keep a fact
  cingulum recall "..."       find either, in your own words"""


@click.command()
@brain_option
@json_option
def init(brain: str | None, as_json: bool) -> None:
    """Create the brain and fetch its embedder. Other commands do so too when they need to."""
    with open_brain(brain) as opened:
        config = opened.path / CONFIG_FILE
        if not config.exists():
            config.write_text(STARTER_CONFIG, encoding="utf-8")
        note(*opened.reindex(missing_only=True))
        show(opened.status(), f"Your brain is in {opened.path}.\n{_NEXT_STEPS}", as_json)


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
@scope_option
@brain_option
def mcp(scope: str | None, brain: str | None) -> None:
    """Serve the brain to an agent over MCP, on standard input and output."""
    from cingulum.brain import open
    from cingulum.mcp.server import serve

    with open(brain, scope=scope, project=os.environ.get("CLAUDE_PROJECT_DIR", "."), actor="mcp") as opened:
        serve(opened)


COMMANDS = (init, status, reindex, mcp)
