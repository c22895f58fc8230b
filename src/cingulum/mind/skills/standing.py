"""What the record holds of a skill, and the rules by which it earns and loses its place."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import cast

from cingulum.intake.ledger import Entry
from cingulum.mind.skills import document
from cingulum.mind.skills.bundle import Bundle, version
from cingulum.mind.skills.disk import plain_name
from cingulum.mind.skills.records import Skill, SkillParameter, SkillSource, SkillState, SkillStep

REMOVED = "removed"
# One failure may be the task's fault, and two bad luck. Three of the last five are the skill's.
BENCH_FAILURES, BENCH_AMONG = 3, 5
# After so many successes in a row, a benched skill may earn its place anew.
COMEBACK = 2
OUTCOMES_KEPT = 20
VERSIONS_KEPT = 20
# A monthly chore stays active, and a quarterly one is never archived.
STALE_AFTER, ARCHIVE_AFTER = timedelta(days=45), timedelta(days=120)


@dataclass(frozen=True, kw_only=True)
class Card(Entry):
    """Its `key` is its name here, and `given_name` that in its source. `term` names its current run of outcomes.

    `notes` are the words of a skill that was drawn from sessions, so that erase finds what it quotes.
    `approved_standing` is lost on the way in from an export that is not trusted, and the skill begins cold.
    """

    KIND = "skill"
    CLOSED = (REMOVED,)

    source: SkillSource = "imported"
    given_name: str = ""
    description: str = ""
    preconditions: tuple[str, ...] = ()
    steps: tuple[tuple[str, str], ...] = ()
    check: tuple[str, str] | None = None
    parameters: tuple[tuple[str, str, str | None], ...] = ()
    notes: str = ""
    files: tuple[str, ...] = ()
    manual: bool = False
    version: str = ""
    history: tuple[tuple[str, datetime], ...] = ()
    term: str = ""
    promoted: datetime | None = None
    approved_version: str = ""
    approved_standing: bool = False

    def inspect(self) -> None:
        plain_name(self.key)


@dataclass(frozen=True, kw_only=True)
class Record(Entry):
    """The outcomes of one `term`, which is its key. They are apart from the card so that use does not block an undo.

    `loaded` has a mark for each load that no report has answered yet.
    """

    KIND = "skill_record"

    successes: int = 0
    failures: int = 0
    recent: tuple[bool, ...] = ()
    counted: tuple[str, ...] = ()
    loaded: tuple[str, ...] = ()
    last_used: datetime | None = None


def holding(card: Card, bundle: Bundle, now: datetime) -> Card:
    """The card with these files. Any change voids its approval."""
    parts, new = document.parts_of(bundle.document), version(bundle.files)
    history = (*(each for each in card.history if each[0] != new), (new, now))[-VERSIONS_KEPT:]
    return replace(
        card,
        description=document.one_line(bundle.document.fields["description"]),
        **parts._asdict(),
        notes=bundle.document.body if card.source in ("self", "agent") else "",
        files=tuple(sorted(bundle.files)),
        manual=bundle.document.is_manual,
        version=new,
        history=card.history if new == card.version else history,
        approved_version=card.approved_version if new == card.version else "",
        approved_standing=True,
    )


def with_outcome(record: Record, worked: bool, now: datetime) -> Record:
    return replace(
        record,
        successes=record.successes + worked,
        failures=record.failures + (not worked),
        recent=(*record.recent, worked)[-OUTCOMES_KEPT:],
        last_used=now,
    )


def state_after(state: str, record: Record) -> str:
    """After the last of its outcomes."""
    if not record.recent[-1]:
        return "benched" if record.recent[-BENCH_AMONG:].count(False) >= BENCH_FAILURES else state
    if state == "benched":
        return "cold" if all(record.recent[-COMEBACK:]) else state
    return {"stale": "active", "archived": "cold"}.get(state, state)


def state_when_idle(card: Card, record: Record, now: datetime) -> str:
    """One step at a time, so that an active skill is stale before it is archived."""
    idle = now - max(filter(None, [record.last_used, card.promoted, card.history[-1][1]]))
    if card.state == "active":
        return "stale" if idle >= STALE_AFTER else card.state
    return "archived" if idle >= ARCHIVE_AFTER else card.state


def is_candidate(skill: Skill, record: Record) -> bool:
    return skill.state == "cold" and not skill.problem and record.recent[-1:] == (True,)


def as_skill(card: Card, record: Record, problem: str) -> Skill:
    return Skill(
        id=card.id,
        name=card.key,
        description=card.description,
        source=card.source,
        state=cast("SkillState", card.state),
        scope=card.scope,
        preconditions=card.preconditions,
        steps=tuple(SkillStep(*each) for each in card.steps),
        check=SkillStep(*card.check) if card.check else None,
        parameters=tuple(SkillParameter(*each) for each in card.parameters),
        files=card.files,
        version=card.version,
        approved=card.approved_version == card.version and not problem,
        manual=card.manual,
        # Laplace's rule, over the latest outcomes.
        confidence=round((sum(record.recent) + 1) / (len(record.recent) + 2), 3),
        successes=record.successes,
        failures=record.failures,
        last_used=record.last_used,
        changed=card.history[-1][1] if card.id else None,
        problem=problem,
    )
