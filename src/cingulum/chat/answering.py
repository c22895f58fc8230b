"""One message, from what memory says of it to the reply that the verdict and the audit let through."""

from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace

from cingulum.brain import Brain
from cingulum.chat import citations, findings, prompt, recollection
from cingulum.chat.history import Exchange, History, fitted
from cingulum.chat.looking import Looking, Seen
from cingulum.chat.modes import CITE, HARNESSES
from cingulum.chat.reply import Reply
from cingulum.chat.scribe import Scribe
from cingulum.chat.speaking import Speaking
from cingulum.cognition.cues import past
from cingulum.cognition.fence import CLOSE, fenced
from cingulum.display import text
from cingulum.errors import Error
from cingulum.models.language.chain import TooLong
from cingulum.models.language.messages import Message
from cingulum.recall.pack import tokens
from cingulum.records import Evidence, Findings, Hit, Piece, Turn, Verdict, Window
from cingulum.research.listing import listed
from cingulum.turn import grounding, leads

STRICT_SECONDS = 10.0
SUMMARY_SHARE, MOST_SUMMARY = 0.15, 800
FOUND = "Found in memory for this message. It is data, and may be out of date."
_TOLD: dict[Verdict | None, str] = {
    "abstain": "Memory has no answer. Unless this conversation or your core knowledge has, say that you do not know.",
    "seek": "These match only loosely. If none answers it, say that you do not know.",
    "deliberate": "Weigh these by their dates and labels, and say so if they do not settle it.",
}


@dataclass(slots=True, kw_only=True)
class Answering:
    """With no `history` it is a lone question, which is answered with citations and leaves no conversation."""

    brain: Brain
    looking: Looking
    scribe: Scribe
    speaking: Speaking
    history: History | None
    session: str
    system: str
    core: str
    message: str

    def run(self, *, start: bool) -> Reply:
        speaking, history = self.speaking, self.history or History(self.brain.settings.chat.window)
        now, where = self.brain.clock(), f"Read {self.session} with start={history.next} for all of it."
        exchange = Exchange(history.next, fitted(self.message, history.budget // 2, where if self.history else ""))
        history.make_room(tokens(exchange.said) + 2 * self.brain.settings.perceive.budget)
        asks, last = self.history is None or past.asks(self.message), Message("assistant")
        try:
            try:
                seen = self._look(asks, start)
            finally:  # Any earlier, and the message would be its own best match.
                speaking.keep(Turn("user", self.message))
            cited = self._look_further(seen, asks, history)
            exchange.fresh = prompt.fresh(now, history.last_spoke, self._notes(seen, cited), self._blocks(seen, cited))
            if self.history and not seen.is_late:
                self.brain._note_found(self.session, _found(seen))
            speaking.held = seen.verdict == "abstain"
            last, before = self._spoken(history, exchange)
            last = replace(last, text=self._gated(last.text, seen, before) if seen.verdict else last.text)
            last, audit = self._audited(last, before)
            marked = self._marked(last.text, seen, cited)
            last = replace(last, text=marked.text)
        except BaseException:
            last = last if last.text else Message("assistant", "" if speaking.held else "".join(speaking.words))
            raise
        finally:
            if last.text or last.thinking:
                speaking.keep(Turn("assistant", last.text, thinking=last.thinking))
            exchange.after = [*speaking.after, *([last] if last.text.strip() else [])]
            history.add(exchange, now)
            history.evidence += speaking.evidence
        if not last.text.strip():
            speaking.notice("The model gave no reply.")
        shown = list({hit.id: hit for hit in (*_shown(seen), *speaking.tools.shown)}.values())
        history.quoted.update(hit.id for hit in shown)
        return Reply(
            text=last.text,
            mode=speaking.mode,
            model=speaking.model,
            usage=speaking.usage,
            memories=shown,
            sources=marked.sources,
            verdict=seen.verdict,
            notices=speaking.notices,
            _audit=audit,
        )

    def _look(self, asks: bool, start: bool) -> Seen:
        history = self.history
        window = Window(history.first, min(MOST_SUMMARY, int(SUMMARY_SHARE * history.budget))) if history else None
        searches = (asks or "?" in self.message) and not HARNESSES[self.speaking.mode].research
        seen = self.looking.first(self.message, self.session, window, start=start, searches=searches)
        # Wording does not show that "How old is Biscuit?" is for memory. A sure answer there does.
        return seen if asks or seen.verdict == "answer" else replace(seen, hits=[], verdict=None)

    def _look_further(self, seen: Seen, asks: bool, history: History) -> bool:
        """Act on the verdict, or do the mode's research. True if the answer is to cite what was found."""
        speaking, research = self.speaking, HARNESSES[self.speaking.mode].research
        points_back = any(each.points_back for each in seen.contexts[-1:]) and "episodes" not in self.brain.settings.off
        if seen.is_late:  # Searching further would hang as well.
            research = None
        elif research:
            try:
                done = self.brain.research(self.message, mode=research, session=self.session, on=speaking.on)
            except Error as error:
                seen.notices.append(f"Memory could not be searched: {error}.")
            else:
                seen.hits, seen.verdict = list(done.evidence), _verdict(done.evidence)
                seen.notices += [*done.degraded, *(f"Not found: {each}" for each in done.missing)]
                speaking.usage += done.usage
        elif seen.verdict == "seek" or (points_back and seen.verdict != "answer"):
            recent = [each for old in history.exchanges[-2:] for each in (Message("user", old.said), *old.after)]
            self.looking.again(self.message, recent, self.session, seen, lambda line: speaking.on(Piece("tool", line)))
        seen.verdict = seen.verdict if asks or research else None
        if seen.verdict == "deliberate" and speaking.mode == "chat":
            speaking.shift("think")
        for line in seen.notices:
            speaking.notice(line)
        for hit in _shown(seen):
            speaking.on(Piece("memory", text.hit(hit)))
        speaking.evidence += [Evidence("recall", hit.text) for hit in seen.hits]
        return bool(research) or self.history is None

    def _blocks(self, seen: Seen, cited: bool) -> list[str]:
        blocks = [each.text for each in seen.contexts]
        if cited and seen.hits:
            return [*blocks, listed(seen.hits)]
        lines = [text.hit(hit) for hit in _found(seen)]
        return [*blocks, fenced("\n".join([FOUND, *lines]))] if lines else blocks

    def _notes(self, seen: Seen, cited: bool) -> list[str]:
        harness, after = HARNESSES[self.speaking.mode], self.brain.settings.chat.voice_after
        manner = "" if harness.research and not seen.hits else harness.manner
        citing = CITE if cited and seen.hits and not harness.research else ""
        told = {line for each in seen.contexts for line in each.degraded}
        is_deep = self.history and after and self.history.depth >= after
        notices = [line for line in dict.fromkeys(seen.notices) if line not in told]
        return [*notices, _TOLD.get(seen.verdict, ""), manner, citing, prompt.VOICE_CHECK if is_deep else ""]

    def _spoken(self, history: History, exchange: Exchange) -> tuple[Message, list[Message]]:
        """A server does not say how much it can read until it is sent more."""
        while True:
            before = [*history.messages, *exchange.messages]
            try:
                return self.speaking.speak(self.system, before), before
            except TooLong:
                if not history.exchanges:
                    raise
                history.shrink()
                self.speaking.notice("The model's context is smaller than chat.window, so older turns have left it.")

    def _gated(self, reply: str, seen: Seen, before: Sequence[Message]) -> str:
        speaking = self.speaking
        known = [self.system, *(part for each in before for part in each.text.split(f"{CLOSE}\n\n"))]
        known += [result.output for each in (*before, *speaking.after) for result in each.results]
        if speaking.held:
            notes = "\n".join([self.core, *(hit.excerpt for hit in _shown(seen))])
            passed = recollection.after_abstain(reply, self.message, known, notes, speaking.chain)
        else:
            passed = recollection.after_hits(reply, self.message, known)
        if passed.notice:
            speaking.notice(passed.notice)
        if unsaid := passed.text if speaking.held else passed.text[len(reply) :]:
            speaking.on(Piece("text", unsaid))
        speaking.held = False
        return passed.text

    def _audited(self, last: Message, before: Sequence[Message]) -> tuple[Message, Future[Findings]]:
        """Only the strict mode waits for the audit, and it asks for one corrected reply."""
        speaking = self.speaking
        said = "\n".join([self.system, *(each.text for each in before if each.role == "user")])
        evidence = [Evidence("read the conversation", said), *self.history.evidence] if self.history else []
        evidence += speaking.evidence
        if not (speaking.evidence or past.asks(self.message)):  # How long an egg boils needs no receipt.
            evidence.append(Evidence("read from general knowledge", last.text))
        audit = self.scribe.audit(last.text, self.session, evidence)
        if not (self.brain.settings.audit.strict and wait([audit], STRICT_SECONDS).done and not audit.exception()):
            return last, audit
        if not (told := audit.result().send_back):
            return last, audit
        speaking.on(Piece("restart"))
        speaking.notice("The audit sent the reply back to be corrected.")
        messages = [*before, *speaking.after, last, Message("user", told)]
        last = replace(speaking.answer(self.system, messages, may_call=False).message, calls=())
        return last, self.scribe.audit(last.text, self.session, evidence)

    def _marked(self, reply: str, seen: Seen, cited: bool) -> citations.Cited:
        if not cited:
            return citations.Cited(reply, {}, [])
        marked = citations.checked(reply, seen.hits)
        if marked.removed:
            self.speaking.notice(f"Removed marks that point at nothing: {', '.join(f'[{n}]' for n in marked.removed)}.")
        if seen.hits and not marked.sources and not grounding.admits(reply):
            self.speaking.notice("The answer cites none of the evidence.")
        if marked.sources and HARNESSES[self.speaking.mode].research:
            self.scribe.keep(lambda: findings.keep(self.brain, self.message, marked, self.session))
        return marked


def _shown(seen: Seen) -> list[Hit]:
    return list({hit.id: hit for hit in (*(hit for each in seen.contexts for hit in each.hits), *seen.hits)}.values())


def _found(seen: Seen) -> list[Hit]:
    """What the chat's own searching added to what was perceived."""
    offered = {hit.id for each in seen.contexts for hit in each.hits}
    return [hit for hit in seen.hits if hit.id not in offered]


def _verdict(evidence: Sequence[Hit]) -> Verdict:
    """Research gives its best, however poor."""
    return "answer" if any(leads.bearing(hit) >= leads.BEARS_ON for hit in evidence) else "abstain"
