"""The `cingulum` command."""

import os
import sys

import click

from cingulum.cli import (
    backup,
    capture,
    connect,
    core,
    daily,
    doctor,
    drives,
    extract,
    files,
    goals,
    login,
    mcp,
    models,
    owners,
    remind,
    review,
    routines,
    see,
    serve,
    skills,
    sleep,
    sources,
    talk,
    tending,
    think,
    tokens,
    transfer,
    ui,
    upkeep,
    user,
    world,
)
from cingulum.cli.common import brain_option, complain
from cingulum.cli.contents import Sectioned
from cingulum.cli.streams import guard
from cingulum.errors import Error

INTERRUPTED = 130


@click.group(
    cls=Sectioned,
    commands=[
        *backup.COMMANDS,
        *capture.COMMANDS,
        *connect.COMMANDS,
        *core.COMMANDS,
        *daily.COMMANDS,
        *doctor.COMMANDS,
        *drives.COMMANDS,
        *extract.COMMANDS,
        *files.COMMANDS,
        *goals.COMMANDS,
        *login.COMMANDS,
        *mcp.COMMANDS,
        *models.COMMANDS,
        *owners.COMMANDS,
        *remind.COMMANDS,
        *review.COMMANDS,
        *routines.COMMANDS,
        *see.COMMANDS,
        *serve.COMMANDS,
        *skills.COMMANDS,
        *sleep.COMMANDS,
        *sources.COMMANDS,
        *talk.COMMANDS,
        *tending.COMMANDS,
        *think.COMMANDS,
        *tokens.COMMANDS,
        *transfer.COMMANDS,
        *ui.COMMANDS,
        *upkeep.COMMANDS,
        *user.COMMANDS,
        *world.COMMANDS,
    ],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@brain_option
@click.version_option(package_name="cingulum", message="cingulum %(version)s")
@click.pass_context
def app(context: click.Context, brain: str | None) -> None:
    """A brain for LLM agents: keeps conversations, remembers facts, and finds both again."""
    if context.invoked_subcommand is None:
        print(context.get_help())
    elif brain is not None:
        context.default_map = {context.invoked_subcommand: {"brain": brain}}


def main() -> None:
    guard()
    if os.name == "posix":  # Under a locale such as C, Python hands over bytes that it could not decode.
        sys.argv[1:] = map(_as_typed, sys.argv[1:])
    status = _run()
    sys.stderr.flush()
    # The brain is closed by now. Taking the modules and the model apart would only keep the user waiting.
    os._exit(status)


def _as_typed(argument: str) -> str:
    """A path that exists is left as the file system knows it."""
    if argument.isascii() or sys.getfilesystemencoding() != "ascii" or os.path.lexists(argument):
        return argument
    return os.fsencode(argument).decode("utf-8", "surrogateescape")


def _run() -> int:
    try:
        status = app(prog_name="cingulum", standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except click.Abort:
        return INTERRUPTED
    except click.ClickException as error:
        complain(error.format_message())
        return 2
    except (Error, OSError) as error:
        complain(str(error))
        return 1
    except Exception:
        if not (blamed := doctor.blame(sys.argv[1:])):
            raise
        complain(blamed)
        return 1
    return status or 0
