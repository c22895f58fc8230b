"""`brain.models`: the language models that the person has set up, and what they have cost."""

from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path

from cingulum.errors import InvalidInput, ModelUnavailable
from cingulum.models.language.chain import Chain
from cingulum.models.language.messages import Message, Prompt
from cingulum.models.language.model import Model, Traffic
from cingulum.models.language.spec import parse
from cingulum.settings import ModelSettings
from cingulum.store.spending import Spending, Spent

# The least that every API accepts.
_GREETING = Prompt(system="", messages=[Message("user", "Say OK.")], max_tokens=16)


class Models:
    """`chat` answers someone who waits. `background` works unasked, under the daily cap.

    `invited` is under the cap too, and is `background` or else `chat`: it is for what the chat model has seen
    already, and for work that a person asked for.
    """

    def __init__(self, settings: ModelSettings, folder: Path, owner: str, clock: Callable[[], datetime]) -> None:
        self._clock = clock
        self._spending = Spending(folder, owner, clock)
        self._traffic = Traffic()
        chat, background = (dict.fromkeys(map(parse, texts)) for texts in (settings.chat, settings.background))
        self._models = {spec: Model(spec, settings, self._spending, self._traffic) for spec in chat | background}
        self.chat = Chain([self._models[spec] for spec in chat])
        self.background = Chain([self._models[spec] for spec in background], settings.daily_tokens)
        self.invited = Chain([self._models[spec] for spec in background or chat], settings.daily_tokens)

    def spent(self, days: int = 1) -> list[Spent]:
        """The use of today and the days before it, by day, model and purpose, newest first."""
        if type(days) is not int or days < 1:
            raise InvalidInput("days must be a whole number, 1 or more")
        return self._spending.since(date.fromordinal(max(self._clock().toordinal() - days + 1, 1)))

    def check(self) -> dict[str, str | None]:
        """Ask each model for a word. Each name maps to what went wrong, or to None."""
        faults: dict[str, str | None] = {}
        for model in self._models.values():
            try:
                Chain([model]).answer(_GREETING, "check")
                faults.setdefault(model.name, None)
            except ModelUnavailable as error:
                faults[model.name] = str(error)
        return faults

    def _close(self) -> None:
        """Calls in flight on other threads end with ModelUnavailable."""
        self._traffic.close()
        self._spending.close()
