"""Which sentences of an answer are worth keeping."""

from collections.abc import Iterable

from cingulum.intake.desk import Desk
from cingulum.intake.keeper import Keeper
from cingulum.records import Hit, Saved


def keep(
    desk: Desk, keeper: Keeper, question: str, claims: Iterable[tuple[str, list[Hit]]], session: str | None
) -> list[Saved]:
    return []
