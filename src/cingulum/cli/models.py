"""models."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from cingulum.cli.common import brain_option, json_option, open_brain, show

if TYPE_CHECKING:
    from cingulum.store.spending import Spent

_NAME_WIDTH = 12
_COUNTS = ("calls", "failed", "input", "cached", "output")


@click.command()
@click.option("--check", is_flag=True, help="Ask each model for a word, which costs a few tokens.")
@click.option("--days", type=click.IntRange(min=1), default=1, help="How many days of use to list.")
@brain_option
@json_option
def models(check: bool, days: int, brain: str | None, as_json: bool) -> int:
    """Show the language models that are set up, and the tokens that they have used."""
    from cingulum.models.language.chain import NO_MODEL

    with open_brain(brain) as opened:
        roles = {"chat": opened.models.chat.names, "background": opened.models.background.names}
        faults = opened.models.check() if check else {}
        spent = opened.models.spent(days)
        used = sum(each.input + each.output for each in opened.models.spent() if each.capped)
        cap = opened.settings.model.daily_tokens
    is_set_up = any(roles.values())
    lines = [f"{role:<{_NAME_WIDTH}}{', then '.join(names) or 'none'}" for role, names in roles.items()]
    lines.append(f"{'cap':<{_NAME_WIDTH}}{used:,} of {cap:,} background tokens used today")
    lines += [f"{'FAILED' if fault else 'ok':<{_NAME_WIDTH}}{fault or name}" for name, fault in faults.items()]
    lines += ["", *_table(spent)] if spent else []
    lines += [] if is_set_up else ["", NO_MODEL]
    result = {**roles, "daily_tokens": cap, "used_today": used, "spent": spent, "faults": faults if check else None}
    show(result, "\n".join(lines), as_json)
    return 1 if check and (any(faults.values()) or not is_set_up) else 0


def _table(spent: Sequence["Spent"]) -> list[str]:
    rows: list[tuple[str, ...]] = [("day", "purpose", "capped", *_COUNTS, "model")]
    for each in spent:
        counts = (f"{getattr(each, name):,}" for name in _COUNTS)
        rows.append((str(each.day), each.purpose, "yes" if each.capped else "no", *counts, each.model))
    layout = [f"{'>' if column[0] in _COUNTS else '<'}{max(map(len, column))}" for column in zip(*rows, strict=True)]
    return ["  ".join(map(format, row, layout)).rstrip() for row in rows]


COMMANDS = (models,)
