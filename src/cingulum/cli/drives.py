"""drives."""

import click

from cingulum.cli.common import brain_option, json_option, open_brain, show


@click.command()
@brain_option
@json_option
def drives(brain: str | None, as_json: bool) -> None:
    """Measure the brain's five needs, and show its mood."""
    with open_brain(brain) as opened:
        from cingulum.mind.drives import wording

        has_mood = "affect" not in opened.settings.off
        needs = [] if has_mood and "drives" in opened.settings.off else opened.drives.needs()
        mood = opened.mood() if has_mood else None
    lines = [wording.needs(needs) or "The drives faculty is switched off.", *([wording.mood(mood)] if mood else [])]
    show({"needs": needs, "mood": mood}, "\n".join(lines), as_json)


COMMANDS = (drives,)
