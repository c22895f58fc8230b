"""Ask the configured models in order, until one answers, and meter what it cost."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import TypeVar

from cingulum.errors import InvalidInput, ModelUnavailable, UnusableOutput
from cingulum.models.language.exchange import Failure
from cingulum.models.language.messages import Answer, Listener, Message, Prompt
from cingulum.models.language.model import Model
from cingulum.records import Piece, Usage

T = TypeVar("T")

NO_MODEL = 'no language model is set up: set CINGULUM_MODEL, or chat = ["provider:model"] under [model] in config.toml'


class TooLong(ModelUnavailable):
    """No model answered, and one said that the prompt does not fit its context. A shorter one may."""


class Chain:
    """It is false if no model is configured. `cap` is the tokens that all capped chains may use in a day."""

    def __init__(self, models: Sequence[Model] = (), cap: int | None = None) -> None:
        self._models = tuple(models)
        self._cap = cap
        self.names = tuple(model.name for model in models)

    def __bool__(self) -> bool:
        return bool(self.names)

    @property
    def takes_tools(self) -> bool:
        """Of the model that would be asked first. It turns false once that model has refused them."""
        return bool(self) and self._in_order()[0].takes_tools

    def missing_sdks(self) -> list[str]:
        """For a chat to say before the first message is typed. It imports nothing."""
        return [f"{each.name}: {each.spec.without_sdk}." for each in self._models if not find_spec(each.spec.sdk)]

    def _in_order(self) -> list[Model]:
        """A model that was down a moment ago goes last."""
        return sorted(self._models, key=lambda model: model.is_down)

    def answer(self, prompt: Prompt, purpose: str, listener: Listener | None = None) -> Answer:
        if not self:
            raise ModelUnavailable(NO_MODEL)
        if prompt.max_tokens < 1 or not any(each.text.strip() or each.results for each in prompt.messages):
            raise InvalidInput("a model needs a message, and room for at least one token")
        tell = listener or (lambda _: None)
        models = self._in_order()
        failures: list[str] = []
        is_too_long = False
        for model in models:
            if failures:
                tell(Piece("notice", f"{failures[-1]}; trying {model.name}"))
            elif model is not self._models[0]:
                tell(Piece("notice", f"{self.names[0]} was down a moment ago; asking {model.name}"))
            try:
                return model.answer(prompt, purpose, self._cap, tell)
            except Failure as failure:
                failures.append(f"{model.name} failed ({failure})")
                is_too_long = is_too_long or failure.is_too_long
        raise (TooLong if is_too_long else ModelUnavailable)("; ".join(failures))

    def structured(
        self,
        instructions: str,
        text: str,
        shape: type[T],
        purpose: str,
        max_tokens: int = 1000,
        spent: Callable[[Usage], object] | None = None,
    ) -> T:
        """An instance of a dataclass or a pydantic model. Bad JSON is sent back once, with what is wrong with it.

        `spent` is told the usage of each answer, usable or not.
        """
        from cingulum.models.language.shapes import Shape

        wanted = Shape(shape)
        question = Message("user", text)
        prompt = Prompt(system=instructions, messages=[question], max_tokens=max_tokens, schema=wanted.schema)
        answer = self._whole(prompt, purpose, spent)
        try:
            return wanted.read(answer.message.text)
        except UnusableOutput as fault:
            correction = Message("user", f"That cannot be used ({fault}). Answer again, with the JSON object alone.")
        again = [question, Message("assistant", answer.message.text), correction]
        answer = self._whole(replace(prompt, messages=again), purpose, spent)
        try:
            return wanted.read(answer.message.text)
        except UnusableOutput as fault:
            raise UnusableOutput(f"{answer.model} twice gave an answer that cannot be used ({fault})") from None

    def _whole(self, prompt: Prompt, purpose: str, spent: Callable[[Usage], object] | None) -> Answer:
        answer = self.answer(prompt, purpose)
        if spent:
            spent(answer.usage)
        if answer.stop == "length":
            raise UnusableOutput(f"{answer.model} ran out of room before its answer was complete")
        if answer.stop == "refusal":
            raise UnusableOutput(f"{answer.model} refused to answer")
        return answer
