"""capture."""

import click

from cingulum.cli.common import brain_option, json_option, open_brain, show
from cingulum.errors import InvalidInput


@click.command()
@click.option("--off/--on", "off", default=None, help="Stop or resume capture. With neither, list what is left out.")
@click.option("--scope", help='A scope and those under it; "" is everything. Default: this git project.')
@click.option("--session", metavar="ID", help="One session, by its whole id.")
@brain_option
@json_option
def capture(off: bool | None, scope: str | None, session: str | None, brain: str | None, as_json: bool) -> None:
    """Choose which projects and sessions the hooks keep on the shelf. Recall goes on either way."""
    if off is None and (scope, session) != (None, None):
        raise click.UsageError("--scope and --session need --off or --on")
    with open_brain(brain) as opened:
        if off is not None:
            if scope is None and session is None:
                if not opened.scope:
                    raise InvalidInput('this folder is in no project; name a --session or a --scope ("" is everything)')
                scope = opened.scope
            (opened.capture.exclude if off else opened.capture.include)(scope=scope, session=session)
        excluded, here = opened.capture.excluded(), opened.capture.allows("any new session", opened.scope)
    lines = [f"New sessions here are {'captured' if here else 'not captured'}."]
    lines += [f"Left out: the scope {each}" if each else "Left out: everything" for each in excluded["scopes"]]
    lines += [f"Left out: the session {each}" for each in excluded["sessions"]]
    show({**excluded, "captured_here": here}, "\n".join(lines), as_json)


COMMANDS = (capture,)
