"""The model's side of one exchange: its words, its tool calls, and their results, until it stops or is stopped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from cingulum.chat import history
from cingulum.chat.modes import HARNESSES
from cingulum.chat.tools import HELD, RECALLING, RESULT_SHARE, Tools
from cingulum.cognition.actions import action_of
from cingulum.models.language.chain import Chain
from cingulum.models.language.messages import Answer, Listener, Message, Prompt
from cingulum.records import Evidence, Mode, Piece, ToolCall, ToolResult, Turn, Usage
from cingulum.settings import ChatSettings

SHOWN_CHARACTERS = 200
NO_MORE_CALLS = "No more tool calls are allowed for this message. Answer with what you have."
SET_ASIDE = "This result was set aside to make room."


@dataclass(slots=True, kw_only=True)
class Speaking:
    """`keep` shelves a turn and says where it can be read. Unless `pinned`, a tool call shifts the mode to agent.

    While `held`, words are not passed on as they come.
    """

    chain: Chain
    tools: Tools
    settings: ChatSettings
    keep: Callable[[Turn], str]
    on: Listener
    mode: Mode
    pinned: bool
    held: bool = False
    model: str = ""
    usage: Usage = field(default_factory=Usage)
    notices: list[str] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    after: list[Message] = field(default_factory=list)
    # The words so far of the message that is being written.
    words: list[str] = field(default_factory=list)

    def notice(self, line: str) -> None:
        if line not in self.notices:
            self.notices.append(line)
            self.on(Piece("notice", line))

    def shift(self, mode: Mode) -> None:
        if not self.pinned and mode != self.mode:
            self.mode = mode
            self.on(Piece("mode", mode))

    def speak(self, system: str, before: Sequence[Message]) -> Message:
        """Gives the last message, which calls no tool and is not yet kept."""
        rounds = 0
        while True:
            may_call = rounds < self._rounds()
            answer = self.answer(system, [*before, *self.after], may_call=may_call)
            if not (may_call and answer.message.calls):
                return replace(answer.message, calls=())
            if any(call.name != "remember" for call in answer.message.calls):
                self.shift("agent")
            rounds += 1
            self._call(answer.message, is_last=rounds >= self._rounds())

    def answer(self, system: str, messages: Sequence[Message], *, may_call: bool) -> Answer:
        harness, self.words = HARNESSES[self.mode], []
        prompt = Prompt(
            system=system,
            messages=messages,
            max_tokens=harness.max_tokens,
            tools=self.tools.specs if self.chain.takes_tools else (),
            may_call=may_call,
            depth=harness.depth,
            cache=True,
        )
        answer = self.chain.answer(prompt, "chat", self._hear)
        self.model, self.usage = answer.model, self.usage + answer.usage
        if answer.stop == "length":
            self.notice(f"The reply was cut at the limit of the {self.mode} mode, {harness.max_tokens:,} tokens.")
        elif answer.stop == "refusal":
            self.notice("The model declined to answer.")
        return answer

    def _rounds(self) -> int:
        harness = HARNESSES[self.mode]
        if harness.research or (self.pinned and harness.rounds is not None):
            return harness.rounds or 0
        return self.settings.steps

    def _hear(self, piece: Piece) -> None:
        if piece.kind == "notice":
            self.notice(piece.text)
            return
        if piece.kind == "restart":
            self.words.clear()
        elif piece.kind == "text":
            self.words.append(piece.text)
        if not (self.held and piece.kind == "text"):
            self.on(piece)

    def _call(self, message: Message, *, is_last: bool) -> None:
        self.words = []
        self.keep(Turn("assistant", message.text, thinking=message.thinking, tool_calls=tuple(message.calls)))
        share = int(self.settings.window * RESULT_SHARE / len(message.calls))
        results = [self._result(call, share) for call in message.calls]
        if is_last:
            results[-1] = replace(results[-1], output=f"{results[-1].output}\n{NO_MORE_CALLS}")
            if self.mode == "agent":
                self.notice(f"The tool loop was stopped after chat.steps, {self.settings.steps} rounds.")
        self.after += [message, Message("tool", results=results)]
        if sum(map(history.size, self.after)) > self.settings.window / 2:
            self.after = [*map(_emptied, self.after[:-2]), *(replace(each, sealed=None) for each in self.after[-2:])]

    def _result(self, call: ToolCall, budget: int) -> ToolResult:
        self.on(Piece("tool", f"{call.name} {' '.join(call.input.split())[:SHOWN_CHARACTERS]}"))
        result = self.tools.run(call)
        if not result.output.startswith(HELD):
            self.evidence.append(Evidence(action_of(call.name, call.input), result.output, result.ok))
        if not result.ok or call.name in ("remember", "forget"):
            outcome = result.output.partition("\n")[0][:SHOWN_CHARACTERS]
            self.on(Piece("tool", outcome if result.ok else f"{call.name} failed: {outcome}"))
        is_own = result.ok and call.name in RECALLING
        where = self.keep(Turn("tool", tool_results=(replace(result, output="") if is_own else result,)))
        return replace(result, output=history.fitted(result.output, budget, "Ask for less." if is_own else where))


def _emptied(message: Message) -> Message:
    return replace(message, sealed=None, results=[replace(each, output=SET_ASIDE) for each in message.results])
