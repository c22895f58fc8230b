"""The one turn loop. It checks what it is given, and hands it to what comes before and after a reply."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from cingulum.attention.attention import Attention
from cingulum.errors import InvalidInput
from cingulum.files.core import Core
from cingulum.intake import gate, remember
from cingulum.intake.working import Working
from cingulum.records import Context, Evidence, Findings, Hit, SessionOutcome, Window
from cingulum.turn.session import Sessions

if TYPE_CHECKING:
    from cingulum.turn.after import After
    from cingulum.turn.before import Before


def _named(session: str, scope: str | None) -> tuple[str, str | None]:
    return gate.name(session, "a session's id"), None if scope is None else remember.scope_to_write(scope)


class Loop:
    """Its halves are imported when first used, since most commands need neither."""

    def __init__(self, attention: Attention, core: Core, working: Working) -> None:
        self._parts = attention, core, working
        self.sessions = Sessions(attention.reach.desk)

    @cached_property
    def _before(self) -> "Before":
        from cingulum.turn.before import Before

        return Before(*self._parts, self.sessions)

    @cached_property
    def _after(self) -> "After":
        from cingulum.turn.after import After

        return After(self._parts[0], self.sessions)

    def perceive(self, message: str, session: str, scope: str | None, start: bool, window: Window | None) -> Context:
        if window is not None:
            if not isinstance(window, Window):
                raise InvalidInput("the window must be a cingulum.Window")
            first = gate.count(window.first, "the window's first turn", least=0)
            window = Window(first, gate.count(window.summary, "the summary's budget", least=0))
        return self._before.perceive(gate.text(message, "the message"), *_named(session, scope), bool(start), window)

    def warn(self, action: str, session: str, scope: str | None) -> Context:
        return self._before.warn(gate.text(action, "the action"), *_named(session, scope))

    def audit(self, reply: str, session: str, scope: str | None, evidence: Sequence[Evidence] | None) -> Findings:
        if evidence is not None:
            if not isinstance(evidence, list | tuple) or not all(isinstance(each, Evidence) for each in evidence):
                raise InvalidInput("evidence must be a list of cingulum.Evidence")
            evidence = [
                Evidence(gate.text(each.action, "an action"), gate.text(each.output, "an output"), bool(each.ok))
                for each in evidence
            ]
        return self._after.audit(gate.text(reply, "the reply"), *_named(session, scope), evidence)

    def conclude(self, session: str) -> SessionOutcome:
        return self._after.conclude(_named(session, None)[0])

    def note_search(self, session: str) -> None:
        self.sessions.set_exchange(session, self.sessions.exchange(session)._replace(searched=True))

    def note_found(self, session: str, hits: Sequence[Hit]) -> None:
        """The caller has put these into the latest message's prompt, besides what was perceived."""
        self._before.note_found(session, hits)

    def close(self) -> None:
        if "_before" in vars(self):
            self._before.close()
        self.sessions.close()
