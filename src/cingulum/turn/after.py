"""After a reply: audit it, and learn from it. After a session: judge how it went, and act on that."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial

from cingulum.attention.attention import Attention
from cingulum.cognition import outcome
from cingulum.cognition.faculty import Bid
from cingulum.display.text import short
from cingulum.errors import NotFound
from cingulum.intake import feedback
from cingulum.intake.capture import Capture
from cingulum.intake.redaction import redact
from cingulum.records import Evidence, Finding, Findings, SessionOutcome
from cingulum.store import due, memories
from cingulum.store.rows import digest
from cingulum.turn import conflicts, keeping, moments, packing, usefulness
from cingulum.turn.audit import effect, examine, succeeded
from cingulum.turn.noting import Noting
from cingulum.turn.practice.deeds import deeds_of
from cingulum.turn.practice.workarounds import KNOWN_WAY, WORKED_ROUND, procedure
from cingulum.turn.second_look import SecondLook
from cingulum.turn.session import Exchange, Session, Sessions

REFLECTED = 2
ASKING_CHARACTERS = 200
STEPS_READ = 60
REJECTED = "was written in a session whose work the user rejected"


class After:
    def __init__(self, attention: Attention, sessions: Sessions) -> None:
        self._attention = attention
        self._desk = attention.reach.desk
        self._keeper = attention.reach.keeper
        self._sessions = sessions
        self._search = attention.reach.search_widely
        self._second_look = SecondLook(self._desk)

    def audit(self, reply: str, id: str, scope: str | None, evidence: Sequence[Evidence] | None) -> Findings:
        with self._sessions.changing(id, scope) as session:
            exchange, is_kept = self._sessions.exchange(id), Capture(self._desk).allows(id, session.scope)
            self._sessions.set_exchange(id, exchange._replace(hits=()))
            evidence = moments.shelved(self._desk, id) if evidence is None else evidence
            findings = self._findings(reply, evidence, exchange, session)
            if noting := Noting(self._desk, session) if is_kept else None:
                noting.reply(reply, findings)
            self._reflect(session, findings, quoting=is_kept)
            session.asked = "?" in reply[-ASKING_CHARACTERS:]
            self._note_work(session, evidence, quoting=is_kept)
            moment = moments.of(self._attention.reach, session, "".join(exchange.prompts[-1:]))
            self._attention.reflect(reply, moments.new_steps(session, evidence), moment)
        if used := self._learn(reply, exchange, noting):
            with self._sessions.changing(id, scope) as session:
                session.used = list(dict.fromkeys([*session.used, *used]))
        return findings

    def conclude(self, id: str) -> SessionOutcome:
        if self._sessions.get(id) is None:
            raise NotFound(f"no message of the session {id!r} has been perceived or audited")
        with self._sessions.changing(id, None, is_activity=False) as session:
            if session.outcome is None:
                session.outcome = outcome.classify(
                    session.verdict, session.check, answered=session.answered, worked_round=bool(session.workaround)
                )
                self._settle_prompt_to_keep(session, last_chance=True)
                if "outcome" not in self._desk.settings.off:
                    acted = self._route(session)
                    self._desk.churn.ran(("outcome", session.outcome != "partial", acted))
                session.used, session.workaround = [], ""
                self._attention.conclude(session.outcome, moments.of(self._attention.reach, session))
            return session.outcome

    def _findings(self, reply: str, evidence: Sequence[Evidence], exchange: Exchange, session: Session) -> Findings:
        desk, started, found = self._desk, time.perf_counter(), list[Finding]()
        if "audit" not in desk.settings.off:
            known = "\n".join([*exchange.prompts, *exchange.shown])
            found = examine(
                reply, evidence, known=known, searched=exchange.searched, patterns=desk.settings.audit.patterns
            )
            desk.churn.spent({"audit": time.perf_counter() - started})
            desk.churn.ran(("audit", bool(found), any(each.kind != "praise" for each in found)))
        conflicting, lacking = conflicts.of(desk, self._search, reply, session.scope, is_action=False)
        against = [
            Finding(
                "conflict",
                words,
                f'It goes against {short(hit.id)} [{hit.label}]: "{hit.text.splitlines()[0]}"',
                hit.id,
            )
            for hit, words in conflicting
        ]
        findings = Findings([*(each for each in found if each.kind != "praise"), *against] if against else found)
        findings.degraded = lacking
        return findings

    def _reflect(self, session: Session, findings: Findings, *, quoting: bool) -> None:
        churn, faults = self._desk.churn, [each for each in findings if each.kind != "praise"]
        # The agent has seen the last reflection once it has left the list.
        for kind in () if session.reflection else session.faults:
            churn.heeded("control" if kind == "conflict" else "audit", obeyed=all(each.kind != kind for each in faults))
        for _ in session.warned:
            churn.heeded("control", obeyed=True)
        self._settle_prompt_to_keep(session, last_chance=False)
        session.faults, session.warned, session.answered = sorted({each.kind for each in faults}), [], True
        session.reflection = [_reflection(each, quoting) for each in findings[:REFLECTED]]
        if not faults and "praised" in session.said:  # Once is enough.
            session.reflection = []
        elif findings and not faults:
            session.said.append("praised")
        if faults and self._desk.settings.audit.strict and not session.sent_back:
            asked = "Run the missing check, or correct the reply to say what is known."
            findings.send_back = packing.rendered([], [Bid("", line) for line in (*session.reflection, asked)])
            session.sent_back, session.reflection = True, []

    def _settle_prompt_to_keep(self, session: Session, *, last_chance: bool) -> None:
        if session.asked_to_keep:
            kept = keeping.has_kept_since(self._desk, session, session.asked_to_keep)
            if kept or last_chance:
                self._desk.churn.heeded("keep", obeyed=kept)
                session.asked_to_keep = 0.0

    def _note_work(self, session: Session, evidence: Sequence[Evidence], *, quoting: bool) -> None:
        session.worked |= session.verdict != ""
        # Evidence may cover the whole session. If nothing has been added, the user has had their say on it.
        trail = digest(str(len(evidence)), *(f"{each.action}{each.output[-500:]}" for each in evidence[-3:]))
        if trail == session.trail:
            return
        session.trail = trail
        for each in evidence:
            if (what := effect(each)) == "change":
                session.worked, session.check = True, ""
            elif what == "check":
                session.check = "passed" if succeeded(each) else "failed"
        if quoting and not session.corrections and not all(each.ok for each in evidence):
            way_round = procedure(deeds_of(moments.steps(evidence[-STEPS_READ:])))
            session.workaround = redact(way_round).text or session.workaround

    def _learn(self, reply: str, exchange: Exchange, noting: Noting | None) -> list[str]:
        """Gives the memories that shaped the reply. A private session has no `noting`, and is sent to no model."""
        desk, hits = self._desk, [hit for hit in exchange.hits if hit.kind and not hit.owner]
        if not (hits and reply.strip()) or "usefulness" in desk.settings.off:
            return []
        started = time.perf_counter()
        calls = usefulness.judge(
            exchange.prompts[-1], reply, [hit.text for hit in hits], desk.embedder, self._keeper.entailer
        )
        desk.churn.spent({"usefulness": time.perf_counter() - started})
        used, ignored = (
            [hit.id for hit, call in zip(hits, calls, strict=True) if call == each] for each in ("used", "ignored")
        )
        desk.churn.ran(*(("usefulness", call != "unsure", call != "unsure") for call in calls))
        self._grade(noting, used, ignored)
        if noting:
            unsure = [hit for hit, call in zip(hits, calls, strict=True) if call == "unsure"]
            self._second_look.begin(exchange.prompts[-1], reply, unsure, partial(self._grade, noting))
        return used

    def _grade(self, noting: Noting | None, used: Sequence[str], ignored: Sequence[str]) -> None:
        if noting:
            noting.calls(used, ignored)
        if used or ignored:
            feedback.give(self._desk, {"helped": self._still_there(used), "ignored": self._still_there(ignored)})
        for id in (*used, *ignored):
            self._desk.churn.heeded("workspace", obeyed=id in used)

    def _still_there(self, ids: Sequence[str]) -> list[str]:
        return [id for id in ids if memories.visible(self._desk.store.seen_from("*"), id)]

    def _route(self, session: Session) -> bool:
        """Reinforce, nominate or quarantine. True if it did any."""
        desk = self._desk
        if session.outcome in ("success", "workaround"):
            used = self._still_there(session.used[-feedback.MAX_GRADED :])
            if used:
                feedback.give(desk, {"worked": used})
            # A skill that holds the same way round has taken its place.
            if session.workaround and not session.notes.get("skills", {}).get(KNOWN_WAY):
                keeping.nominate(desk, self._keeper, session, session.workaround, "procedure", WORKED_ROUND)
            return bool(used or session.workaround)
        # A failing check alone may be where the user stopped for the day, and one correction may be misheard.
        is_rejected = session.verdict == "corrected" and (session.check == "failed" or session.corrections > 1)
        if session.outcome != "failure" or not is_rejected:
            return False
        doubted = due.unchecked_from(
            desk.store.seen_from(session.scope), session.id, datetime.fromtimestamp(session.settled, UTC)
        )
        with desk.writing(desk.operation("quarantine", deliberate=False)) as write:
            for row in memories.with_ordinals(write, doubted).values():
                if row.standing == "unreviewed":
                    memories.change(write, row, standing="quarantined", reason=REJECTED)
        return bool(doubted)


def _reflection(finding: Finding, quoting: bool) -> str:
    said = f' said "{finding.quote}"' if quoting else f" had a {finding.kind}"
    message = finding.message if quoting or finding.kind == "conflict" else "The audit found no ground for it."
    if finding.kind == "praise":
        return "The last reply's claims were checked before they were made, as they should be."
    return redact(f"The last reply{said}. {message}").text
