"""doctor."""

from pathlib import Path

import click

from cingulum import settings
from cingulum.cli.common import brain_option, json_option, show

_NAME_WIDTH = 12


@click.command()
@brain_option
@json_option
def doctor(brain: str | None, as_json: bool) -> int:
    """Write and recall through the real hook, check each part, and say how to mend what fails."""
    from cingulum.hooks.checks import examine

    checks = examine(brain or settings.default_location(), Path.cwd())
    lines = []
    for check in checks:
        lines.append(f"{'ok' if check.ok else 'FAILED':<7}{check.name:<{_NAME_WIDTH}} {check.detail}")
        lines += [f"{'':<{_NAME_WIDTH + 8}}{check.mend}"] if check.mend else []
    is_well = all(check.ok for check in checks)
    show({"ok": is_well, "checks": checks}, "\n".join(lines), as_json)
    return 0 if is_well else 1


COMMANDS = (doctor,)
