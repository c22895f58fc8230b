"""sleep."""

from contextlib import suppress
from datetime import datetime

import click

from cingulum.cli.common import brain_option, json_option, moment, open_brain, show
from cingulum.display import tending
from cingulum.display.text import short
from cingulum.errors import InvalidInput


@click.command()
@click.option("--dry-run", is_flag=True, help="Say what it would do, and change nothing.")
@click.option("--force", is_flag=True, help="Go on even if it would retire much of the brain.")
@click.option("--now", metavar="DATE", help="Sleep as if it were then.")
@brain_option
@json_option
def sleep(dry_run: bool, force: bool, now: str | None, brain: str | None, as_json: bool) -> None:
    """Replay what matters, merge paraphrases, expire statuses, prune links and rotate the log."""
    with open_brain(brain) as opened:
        night = opened.sleep(_then(now), dry_run=dry_run, force=force)
        show(night, tending.slept(night, lambda id: f'{short(id)} "{opened.profile(id).memory.title}"'), as_json)
    if night.stopped and not dry_run:
        raise click.exceptions.Exit(1)


def _then(words: str | None) -> datetime | None:
    """A date that has passed, or one to come, such as "in 10 days"."""
    from cingulum.cognition import upcoming

    try:
        return moment(words, "--now")
    except InvalidInput:
        with suppress(InvalidInput):
            return upcoming.parse(words or "", datetime.now().astimezone()).at
        raise


COMMANDS = (sleep,)
