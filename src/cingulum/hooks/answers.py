"""Turns an event into calls on the brain, and what they give into an answer."""

import threading
from collections import OrderedDict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from cingulum.brain import Brain
from cingulum.cognition.actions import action_of
from cingulum.cognition.fence import CLOSE
from cingulum.errors import InvalidInput, NotFound
from cingulum.hooks import clients
from cingulum.hooks.capture import Capturer
from cingulum.hooks.clients import Fields
from cingulum.hooks.events import TOOL_RESULTS, Event, ends_of
from cingulum.hooks.quarters import Quarters
from cingulum.importers.own_words import is_own_message, is_own_tool
from cingulum.importers.values import plain_name
from cingulum.records import Evidence, StoredTurn

# Claude Code swaps a longer text for the path of a file.
MAX_CONTEXT_CHARACTERS = 9_900
# The middle of a pasted log says nothing of what is wanted, and would use up the deadline.
MAX_MESSAGE_CHARACTERS = 50_000
HELD_SESSIONS = 64
HELD_CONTEXTS = 5
HELD_CALLS = 200
PRIVATE = "Cingulum is not capturing this session from here on. Recall still works."
_READ_ONLY = frozenset(
    {
        *("read", "readfile", "readmanyfiles", "notebookread", "viewimage", "ls", "listdir", "listdirectory"),
        *("grep", "grepsearch", "grepfiles", "glob", "searchfilecontent", "codebasesearch", "semanticsearch"),
        *("websearch", "googlewebsearch", "webfetch", "toolsearch", "readlints", "bashoutput", "taskoutput"),
        *("todoread", "todowrite", "writetodos", "updateplan", "askuserquestion"),
    }
)

Call = tuple[str, Evidence]


@dataclass
class _Talk:
    """What one session's events must tell the next. `waiting` is context that no output could carry yet."""

    waiting: deque[str] = field(default_factory=lambda: deque(maxlen=HELD_CONTEXTS))
    calls: deque[Call] = field(default_factory=lambda: deque(maxlen=HELD_CALLS))
    # Cursor's reply comes an event before its stop, and the context of its prompt may not have reached the model.
    reply: str = ""
    unconfirmed: str = ""


class Answers:
    def __init__(self, brain: Brain, quarters: Quarters, capturer: Capturer) -> None:
        self._brain = brain
        self._quarters = quarters
        self._capturer = capturer
        self._talks: OrderedDict[str, _Talk] = OrderedDict()
        self._lock = threading.Lock()

    def to(self, event: Event) -> Fields:
        talk, answer, context = self._talk(event.session), {}, ""
        if self._turns_private(event) and event.kind == "prompt":
            answer["notice"] = PRIVATE
        if event.kind == "start":
            self._quarters.take_mark("opening", event.session)
            context = self._perceive(event, start=True)
        elif event.kind == "prompt" and not (event.is_wake_up or is_own_message(event.text)):
            context = self._perceive(event, start=self._quarters.take_mark("opening", event.session))
            talk.unconfirmed = ""
        elif event.kind == "compact":
            self._quarters.mark("opening", event.session)
        elif event.kind in TOOL_RESULTS:
            talk.calls.append((event.result.call, event.evidence))
        elif event.kind == "reply":
            talk.reply = event.text
        elif event.kind == "stop":
            answer["send_back"] = self._audit(event, talk)
        if event.kind in clients.checks_tools_at(event.client) and _can_do_harm(event):
            action = ends_of(event.action, MAX_MESSAGE_CHARACTERS)
            context = self._brain.warn(action, session=event.session, scope=self._scope(event)).text
        return {**answer, "context": self._deliverable(event, talk, context)}

    def was_missed(self, event: Event, answer: Fields) -> None:
        """The hook had gone. The brain will not say the same again, so the next event that can, carries it."""
        if event.kind != "start" and (context := answer.get("context")):
            self._talk(event.session).waiting.append(context)

    def _talk(self, session: str) -> _Talk:
        with self._lock:
            talk = self._talks.setdefault(session, _Talk())
            self._talks.move_to_end(session)
            if len(self._talks) > HELD_SESSIONS:
                self._talks.popitem(last=False)
            return talk

    def _scope(self, event: Event) -> str:
        return self._brain.scope_of(event.folder)

    def _turns_private(self, event: Event) -> bool:
        """Before the message is perceived, which may keep a rule from it. True if the prompt asked for it."""
        was_asked_while_down = self._quarters.has_mark("private", event.session)
        if not (event.private or was_asked_while_down):
            return False
        if is_asked := clients.asks_for_privacy(event.text) and event.kind == "prompt":
            self._capturer.catch_up(event)
        self._capturer.exclude(event.session)
        return is_asked

    def _perceive(self, event: Event, *, start: bool) -> str:
        message = ends_of(event.text, MAX_MESSAGE_CHARACTERS)
        return self._brain.perceive(message, session=event.session, scope=self._scope(event), start=start).text

    def _deliverable(self, event: Event, talk: _Talk, context: str) -> str:
        """What this event's output can carry. The rest waits for the next that can."""
        with self._lock:
            if event.is_subagent:  # What waits is meant for the main agent.
                return _within_limit(context)
            if not clients.takes_context(event.client, event.kind):
                talk.waiting.extend(filter(None, [context]))
                return ""
            if event.kind == "after_tool" and talk.unconfirmed:
                talk.waiting.extend(filter(None, [context]))
                context, talk.unconfirmed = talk.unconfirmed, ""
            elif event.client == "cursor" and event.kind == "prompt" and context:
                talk.unconfirmed = context
            context = _within_limit(context)
            while talk.waiting and (not context or len(context) + len(talk.waiting[0]) < MAX_CONTEXT_CHARACTERS):
                context = f"{context}\n{_within_limit(talk.waiting.popleft())}".lstrip()
            return context

    def _audit(self, event: Event, talk: _Talk) -> str:
        self._capturer.catch_up(event)
        shelf = self._last_turns(event.session)
        on_shelf = shelf[-1].text if shelf and shelf[-1].speaker == "assistant" else ""
        reply, talk.reply = event.text or talk.reply or on_shelf, ""
        if not reply.strip():
            return ""
        evidence = _evidence(_calls_in(shelf), list(talk.calls))
        reply = ends_of(reply, MAX_MESSAGE_CHARACTERS)
        findings = self._brain.audit(reply, session=event.session, scope=self._scope(event), evidence=evidence)
        return findings.send_back if event.may_send_back else ""

    def _last_turns(self, session: str) -> Sequence[StoredTurn]:
        try:
            found = self._brain.read(session, limit=1).session
        except (NotFound, InvalidInput):  # Nothing is captured yet, or the id only begins those of others.
            return []
        start = max(0, found.turns - 2 * HELD_CALLS)
        return self._brain.read(session, start=start).turns if found.id == session else []


def _can_do_harm(event: Event) -> bool:
    return plain_name(event.tool) not in _READ_ONLY and not is_own_tool(event.tool, event.arguments)


def _within_limit(context: str) -> str:
    ending = f" …\n{CLOSE}"
    return (
        context if len(context) <= MAX_CONTEXT_CHARACTERS else context[: MAX_CONTEXT_CHARACTERS - len(ending)] + ending
    )


def _calls_in(turns: Sequence[StoredTurn]) -> list[Call]:
    actions = {call.id: action_of(call.name, call.input) for turn in turns for call in turn.tool_calls}
    results = (result for turn in turns for result in turn.tool_results if result.call in actions)
    return [(each.call, Evidence(actions[each.call], each.output, each.ok)) for each in results]


def _evidence(shelved: list[Call], seen: list[Call]) -> list[Evidence]:
    """The calls that hooks reported, and among them those that only the shelf has, as after a restart.

    Each source may know of a failure that the other does not: Codex's payload can lack the exit code.
    """
    places = {id: at for at, (id, _) in enumerate(seen)}
    merged: list[Evidence] = []
    taken = 0
    for id, kept in shelved:
        at = places.get(id, taken if taken < len(seen) and seen[taken][1].action == kept.action else None)
        if at is None:
            merged.append(kept)
        elif at >= taken:
            merged += [each for _, each in seen[taken:at]]
            merged.append(replace(seen[at][1], ok=seen[at][1].ok and kept.ok))
            taken = at + 1
    return [*merged, *(each for _, each in seen[taken:])]
