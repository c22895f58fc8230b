"""doctor."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import click

from cingulum import settings
from cingulum.cli.common import brain_option, json_option, show
from cingulum.cli.places import require_brain

_NAME_WIDTH = 12
_INDENT = " " * (_NAME_WIDTH + 8)


@click.command()
@click.option("--repair", is_flag=True, help="Set damaged files aside, and rebuild what can be derived.")
@brain_option
@json_option
def doctor(repair: bool, brain: str | None, as_json: bool) -> int:
    """Look for damage in every file, try the real hook, and say how to mend what fails."""
    from cingulum.hooks import checks as checking

    require_brain(brain)
    location, lines = brain or settings.default_location(), []
    repaired = checking.mend(location) if repair else None
    if repaired:
        lines += [f"mended {each}" for each in repaired.mended]
        lines += [f"       {each}" for each in repaired.notes]
        lines += [f"       The damaged files are in {each}." for each in repaired.set_aside]
        lines += [f"FAILED {each}" for each in repaired.failures]
        lines += [""] if lines else ["There is nothing that a repair can mend.", ""]
    checks = checking.examine(location, Path.cwd())
    for check in checks:
        lines.append(f"{'ok' if check.ok else 'FAILED':<7}{check.name:<{_NAME_WIDTH}} {check.detail}")
        lines += [f"{_INDENT}{check.mend}"] if check.mend else []
    is_well = all(check.ok for check in checks) and not (repaired and repaired.failures)
    show({"ok": is_well, "checks": checks, "repaired": repaired}, "\n".join(lines), as_json)
    return 0 if is_well else 1


def blame(arguments: Sequence[str]) -> str:
    """After a failure that nobody foresaw: the damage that would explain it, or ""."""
    from cingulum.hooks.checks import damage

    words = [word for each in arguments for word in (each.split("=", 1) if each.startswith("--brain=") else [each])]
    named = [value for option, value in pairwise(words) if option == "--brain"]
    if "doctor" in words or not (found := damage(named[-1] if named else settings.default_location())):
        return ""
    return f"{found[0].path} {found[0].problem}; `cingulum doctor` says how to mend it"


COMMANDS = (doctor,)
