"""The one writer that may send escape codes to the terminal."""

import sys
from collections.abc import Iterable
from typing import Any

from rich import console
from rich.segment import Segment

from cingulum.cli.streams import unguarded
from cingulum.display.text import harmless


class Console(console.Console):
    """Its styles and cursor moves reach the terminal. Codes in the text that it draws do not."""

    def __init__(self, *, stderr: bool = False, **options: Any) -> None:
        super().__init__(file=unguarded(sys.stderr if stderr else sys.stdout), stderr=stderr, **options)

    def render(
        self, renderable: console.RenderableType, options: console.ConsoleOptions | None = None
    ) -> Iterable[Segment]:
        for segment in super().render(renderable, options):
            is_plain = segment.control or segment.text.isprintable()
            yield segment if is_plain else Segment(harmless(segment.text), segment.style)
