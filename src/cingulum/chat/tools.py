"""The model's tools in a chat: the brain's own, and a developer's functions."""

import inspect
import json
import logging
import re
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from dataclasses import replace
from functools import partial, wraps
from typing import Any, cast

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from cingulum.brain import Brain
from cingulum.chat import behind
from cingulum.chat.scribe import BRIEF_SECONDS, Scribe
from cingulum.cognition.actions import action_of
from cingulum.cognition.fence import fenced
from cingulum.errors import Error, InvalidInput, StorageError
from cingulum.models.language.messages import ToolSpec
from cingulum.recall.pack import CHARACTERS_A_TOKEN
from cingulum.records import Hit, ToolCall, ToolResult
from cingulum.toolbox import extras
from cingulum.toolbox.memory import DECLINED, MemoryTools
from cingulum.toolbox.pages import PAGE_CHARACTERS

log = logging.getLogger("cingulum")

Function = Callable[..., object]
# Their results are the brain's own words, which must not come back from the shelf as evidence.
RECALLING = ("recall", "read")
READS_FILES = ("see",)
# A result may take this share of the window. The rest of it is set aside on the shelf.
RESULT_SHARE = 0.2
RESEARCH_SECONDS = 30.0
HELD = "Not run yet, because of the warning below. If it does not apply, make the same call again."
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


class Tool:
    """A function's name, docstring and annotations are what the model is told of it."""

    def __init__(self, function: Function) -> None:
        name = getattr(function, "__name__", "")
        if not (callable(function) and _NAME.fullmatch(name)) or inspect.iscoroutinefunction(function):
            raise InvalidInput(f"a tool must be a plain function with a name, and {function!r} is not")
        if not (description := inspect.getdoc(function)):
            raise InvalidInput(f"the tool {name} needs a docstring, which tells the model what it does")
        try:
            self._adapter: TypeAdapter[object] = TypeAdapter(cast(Any, function))
            schema = _without_titles(self._adapter.json_schema())
        except PydanticUserError as error:
            raise InvalidInput(f"the arguments of the tool {name} cannot be given as JSON: {error.message}") from None
        if schema.get("type") != "object":
            raise InvalidInput(f"the tool {name} must take its arguments by name")
        self.spec = ToolSpec(name, description, schema)

    def run(self, arguments: str) -> str:
        if not isinstance(given := json.loads(arguments or "{}"), dict):
            raise InvalidInput("the arguments must be a JSON object")
        result = self._adapter.validate_python(given)
        return result if isinstance(result, str) else json.dumps(result, default=str, ensure_ascii=False)


def _without_titles(schema: Any) -> Any:
    """Pydantic repeats each name as a title, which only costs tokens."""
    if isinstance(schema, dict):
        return {
            key: _without_titles(each) for key, each in schema.items() if key != "title" or not isinstance(each, str)
        }
    return list(map(_without_titles, schema)) if isinstance(schema, list) else schema


class Tools:
    """`shown` gathers the hits that the model's own searches found.

    On a server, `discreet` takes its paths out of a text, and no tool reads its files.
    """

    def __init__(
        self,
        brain: Brain,
        scribe: Scribe,
        session: Callable[[], str],
        own: Sequence[Function],
        confirm: Callable[[str], bool] | None,
        discreet: Callable[[str], str] | None = None,
    ) -> None:
        self.shown: list[Hit] = []
        self._brain = brain
        self._session = session
        self._scribe = scribe
        self._confirm = confirm
        self._discreet = discreet
        page = min(PAGE_CHARACTERS, int(brain.settings.chat.window * RESULT_SHARE * CHARACTERS_A_TOKEN * 0.8))
        self._memory = memory = MemoryTools(brain, session, self.shown.extend, page)
        self._tools: dict[str, Tool] = {}
        built_in = [
            self._behind(memory.remember),
            memory.recall,
            memory.read,
            self.forget,
            *(each for each in extras.tools(brain, session) if not (discreet and each.__name__ in READS_FILES)),
        ]
        for tool in map(Tool, [*built_in, *own]):
            if self._tools.setdefault(tool.spec.name, tool) is not tool:
                raise InvalidInput(f"there is a tool named {tool.spec.name} already")
        self._own = {each.__name__ for each in own}

    @property
    def specs(self) -> list[ToolSpec]:
        return [each.spec for each in self._tools.values()]

    def run(self, call: ToolCall) -> ToolResult:
        """A failure is the model's to hear of, and to mend if it can."""
        result = self._run(call)
        return replace(result, output=self._discreet(result.output)) if self._discreet else result

    def _run(self, call: ToolCall) -> ToolResult:
        if (tool := self._tools.get(call.name)) is None:
            return ToolResult(f"There is no tool {call.name}. There are: {', '.join(self._tools)}.", False, call.id)
        if call.name in self._own and (warning := self._warning(call)):
            return ToolResult(f"{HELD}\n{warning}", False, call.id)
        try:
            output = self._in_time(tool, call) if call.name == "recall" else tool.run(call.input)
        except ValidationError as error:
            faults = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()]
            return ToolResult("; ".join(faults), False, call.id)
        except Exception as error:
            log.debug("The tool %s failed", call.name, exc_info=True)
            return ToolResult(
                str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}", False, call.id
            )
        return ToolResult(fenced(output) if call.name in RECALLING else output, True, call.id)

    def forget(self, id: str) -> str:
        """Stop recalling a memory, turn or session. The user is asked to confirm, and can undo it."""
        question = f"Forget {self._memory.describe(id)}?"
        if self._confirm is None:
            raise InvalidInput(
                "not forgotten, since the user cannot be asked here; "
                f"they can forget it on its web page, or run `cingulum forget {id}`"
            )
        if not self._confirm(question):
            return DECLINED
        for turn in self._memory.still_saying(id):
            if self._confirm(f"It was also said in a conversation. Forget {self._memory.describe(turn)}?"):
                self._brain.forget(turn)
        return self._memory.forget(id)

    def _in_time(self, tool: Tool, call: ToolCall) -> str:
        settings = self._brain.settings
        seconds = settings.chat.recall_seconds + (
            RESEARCH_SECONDS if '"research"' in call.input else settings.recall.rerank_seconds
        )
        try:
            return behind.start(lambda: tool.run(call.input)).result(seconds)
        except TimeoutError:
            raise StorageError(f"memory did not answer within {seconds:g} s") from None

    def _warning(self, call: ToolCall) -> str:
        """The brain gives each warning once, so the same call goes through the next time."""
        action = action_of(call.name, call.input)
        warning = behind.start(lambda: self._brain.warn(action, self._session()))
        self._scribe.watch(warning, "A tool call was not checked against memory")
        is_there = wait([warning], self._brain.settings.chat.recall_seconds).done and not warning.exception()
        return warning.result().text if is_there else ""

    def _behind(self, remember: Callable[..., str]) -> Function:
        @wraps(remember)
        def call(*arguments: object, **options: object) -> str:
            saving = behind.start(partial(remember, *arguments, **options))
            try:
                return saving.result(2 * BRIEF_SECONDS)
            except TimeoutError:
                self._scribe.behind(saving.result, "A memory was not saved")
                return "It is being saved."

        return call
