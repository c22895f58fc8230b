"""Choosing what to keep: prompt the agent once something is settled, and nominate the user's own rules."""

from collections.abc import Iterator
from dataclasses import replace

from cingulum.cognition.cues import Cues
from cingulum.cognition.faculty import Bid
from cingulum.intake import gate, remember
from cingulum.intake.capture import Capture
from cingulum.intake.desk import Desk
from cingulum.intake.keeper import Keeper
from cingulum.records import Kind, Saved
from cingulum.store import due
from cingulum.turn.session import Session

TOOL = "Cingulum's remember tool"
USERS_RULE = "was stated by the user, in these words"


def follow(session: Session, cues: Cues, now: float) -> None:
    """Note what a message says of the work so far. The first message of a session has none to judge."""
    if session.verdict == "approved":
        session.settled = now
    if cues.trivial:
        return
    if cues.correction and session.messages:
        # What passed, or got round a failure, was not what the user wanted, and earns no praise.
        session.verdict, session.corrections, session.workaround, session.used = (
            "corrected",
            session.corrections + 1,
            "",
            [],
        )
        session.check = "" if session.check == "passed" else session.check
        session.reflection = session.reflection if session.faults else []
    elif cues.approval and session.messages:
        session.verdict = "approved"
    elif session.verdict == "approved" or not session.tasks:
        session.verdict, session.corrections, session.tasks = "", 0, session.tasks + 1


def bids(desk: Desk, session: Session, cues: Cues) -> Iterator[Bid]:
    task = session.tasks
    if cues.rules and Capture(desk).allows(session.id, session.scope):
        words = "The user has stated a standing rule, which is noted in their own words."
        more = f"If it has a reason, or replaces a memory, {TOOL} keeps that."
        yield Bid(f"keep rule {session.messages}", f"{words} {more}", news=0.7)
    if cues.correction and session.verdict == "corrected":
        words = f"The user corrected the work. {TOOL} keeps a correction once it is settled, and no guess at the fix."
        yield Bid(f"keep correction {task}", words, doubt=0.7)
    if cues.approval and session.verdict == "approved":
        failed = ", and as kind scar the approach that failed" * bool(session.corrections)
        if f"keep approval {task}" not in session.said:
            words = f"The user approved the work. Worth keeping now with {TOOL}, one fact each: what was settled"
            words += f" and why{failed}."
            yield Bid(f"keep approval {task}", words, hope=0.5, news=0.9)
        elif session.asked_to_keep and not has_kept_since(desk, session, session.asked_to_keep):
            yield Bid(
                f"keep again {task}", f"Nothing is kept yet of what was settled{failed}. {TOOL} keeps it.", doubt=0.8
            )


def has_kept_since(desk: Desk, session: Session, moment: float) -> bool:
    kept = due.last_kept(desk.store.seen_from(session.scope))
    return kept is not None and kept.timestamp() >= moment


def nominate(desk: Desk, keeper: Keeper, session: Session, title: str, kind: Kind, reason: str) -> Saved:
    """Store it unreviewed, through the write gate, for a person to look at. It stays in the session's scope."""
    memory = remember.draft(
        gate.Gate(),
        title,
        "",
        kind=kind,
        about=None,
        origin="extractor",
        scope=session.scope,
        home_scope=session.scope,
        at=None,
        now=desk.clock(),
    )
    about = "workstyle" if kind == "rule" and memory.about == "project" else memory.about
    nominee = replace(memory, about=about, reason=reason, session=session.id)
    return keeper.admit(nominee, desk.operation("nominate", deliberate=False))
