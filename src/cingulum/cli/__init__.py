"""The `cingulum` command."""

import io
import os
import sys

import typer

from cingulum.cli import daily, transfer, upkeep
from cingulum.cli.common import BrainOption, complain
from cingulum.errors import Error

app = typer.Typer(
    name="cingulum",
    help="A brain for LLM agents: keeps conversations, remembers facts, and finds both again.",
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (daily.app, transfer.app, upkeep.app):
    app.add_typer(commands)

INTERRUPTED = 130


@app.callback(invoke_without_command=True)
def _before_any_command(
    context: typer.Context,
    brain: BrainOption = None,
    version: bool = typer.Option(False, "--version", help="Print the version."),
) -> None:
    if version:
        from importlib.metadata import version as version_of

        print(f"cingulum {version_of('cingulum')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())
    if brain is not None:
        context.default_map = {context.invoked_subcommand or "": {"brain": brain}}


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    sys.exit(_run())


def _run() -> int:
    try:
        status = app(prog_name="cingulum", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except typer.Abort:
        return INTERRUPTED
    except typer.TyperException as error:
        complain(error.format_message())
        return 2
    except (Error, OSError) as error:
        complain(str(error))
        return 1
    return status or 0
