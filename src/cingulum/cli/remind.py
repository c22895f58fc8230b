"""remind."""

from collections.abc import Sequence

import click

from cingulum.cli.common import all_scopes_option, brain_option, closed_option, json_option, open_brain, origin, show
from cingulum.cognition.scopes import EVERY
from cingulum.errors import InvalidInput


@click.command()
@click.argument("words", nargs=-1)
@click.option("--at", metavar="TIME", help='Such as "Friday at 3pm" or "in 2 hours".')
@click.option("--when", metavar="OCCASION", help='Such as "I deploy to production".')
@click.option("--done", metavar="ID", help="It is done.")
@click.option("--cancel", metavar="ID", help="It is not wanted.")
@click.option("--snooze", metavar="ID", help="Raise it at --at, or in an hour.")
@closed_option
@all_scopes_option
@brain_option
@json_option
def remind(
    words: Sequence[str],
    at: str | None,
    when: str | None,
    done: str | None,
    cancel: str | None,
    snooze: str | None,
    closed: bool,
    all_scopes: bool,
    brain: str | None,
    as_json: bool,
) -> None:
    """Set a reminder, as in `remind me on Friday to call Sam`, or list those that wait."""
    from cingulum.mind.intentions import wording

    asked = [each for each in (words or None, done, cancel, snooze) if each is not None]
    if len(asked) > 1 or (when and not words) or (at and not (words or snooze)):
        raise InvalidInput("give the reminder's words, or one of --done, --cancel and --snooze")
    with open_brain(brain, creates=bool(words)) as opened:
        reminders = opened.intentions
        if not asked:
            found = reminders.list(closed=closed, scope=EVERY if all_scopes else None)
            show(found, "\n".join(map(wording.listed, found)) or wording.NONE, as_json)
            return
        if words:
            changed = reminders.add(" ".join(words), at=at, when=when, origin=origin())
        elif snooze is not None:
            changed = reminders.snooze(snooze, *filter(None, [at]), origin=origin())
        else:
            close = reminders.done if done is not None else reminders.cancel
            changed = close(done or cancel or "", origin=origin(), session=opened.live_session())
        show(changed, wording.was_set(changed) if words else wording.changed(changed), as_json)


COMMANDS = (remind,)
