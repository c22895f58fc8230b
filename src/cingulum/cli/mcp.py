"""mcp."""

import os

import click

from cingulum.cli.common import brain_option, scope_option


@click.command()
@scope_option
@click.option("--project", metavar="DIR", help="The project's folder. Default: CLAUDE_PROJECT_DIR, or this one.")
@brain_option
def mcp(scope: str | None, project: str | None, brain: str | None) -> None:
    """Serve the brain to an agent over MCP, on standard input and output."""
    from cingulum.mcp.server import serve
    from cingulum.opening import open

    # An editor with no folder open passes its variable empty, or as it was written.
    if not project or project.startswith("${"):
        project = os.environ.get("CLAUDE_PROJECT_DIR")
    if project and scope is None:  # A workspace is a project even with no repository, as it is to the hooks.
        with open(brain) as opened:
            scope = opened.scope_of(project)
    with open(brain, scope=scope, project=".", actor="mcp") as opened:
        serve(opened)


COMMANDS = (mcp,)
