"""Ask the configured models in order, until one answers, and meter what it cost."""

from typing import TypeVar

from cingulum.models.language.messages import Answer, Listener, Prompt

T = TypeVar("T")


class Chain:
    """It is false if no model is configured."""

    names: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.names)

    def answer(self, prompt: Prompt, purpose: str, listener: Listener | None = None) -> Answer:
        raise NotImplementedError

    def structured(self, instructions: str, text: str, shape: type[T], purpose: str, max_tokens: int = 1000) -> T:
        raise NotImplementedError
