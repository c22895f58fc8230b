"""Regular expressions that cost nothing until they are used."""

import re
from functools import cached_property


class Lazy:
    """Compiled on first use. Calling it searches. The rules are written for lower-case text unless they say so."""

    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def re(self) -> re.Pattern[str]:
        return re.compile(self.source)

    def __call__(self, text: str) -> bool:
        return self.re.search(text) is not None


def words(choices: str) -> Lazy:
    """Finds any of the alternatives as whole words."""
    return Lazy(rf"(?<![\w-])(?:{choices})(?![\w'-])")
