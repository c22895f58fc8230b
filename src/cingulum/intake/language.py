"""`brain.models`: the language models that the person has set up, and what they have cost."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from cingulum.models.language.chain import Chain
from cingulum.settings import ModelSettings


class Models:
    """`chat` answers someone who waits. `background` works unasked, under the daily cap.

    `invited` is under the cap too, and is `background` or else `chat`: it is for what the chat model has seen
    already, and for work that a person asked for.
    """

    def __init__(self, settings: ModelSettings, folder: Path, owner: str, clock: Callable[[], datetime]) -> None:
        self.chat = self.background = self.invited = Chain()

    def close(self) -> None:
        pass
