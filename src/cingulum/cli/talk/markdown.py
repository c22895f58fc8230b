"""A model's Markdown as lines for a terminal, with no escape code or live link of its own."""

from collections.abc import Iterator
from typing import ClassVar

from markdown_it import MarkdownIt
from rich import markdown
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from cingulum.display.text import harmless

# With these rules on, `List<T>` would vanish as a tag, and "[1]: a source" as the target of a link.
_PARSER = MarkdownIt(options_update={"html": False}).enable(["strikethrough", "table"]).disable(["reference", "image"])


class _Code(markdown.CodeBlock):
    """In the terminal's own colours and with no margin, so that it can be copied."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Syntax(str(self.text).rstrip(), self.lexer_name, theme="ansi_dark", word_wrap=True)


class _Heading(markdown.Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text


class _Table(markdown.TableElement):
    """A narrow column folds its words, where Rich would cut them."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            if isinstance(table, Table):
                table.show_edge = False
                for column in table.columns:
                    column.overflow = "fold"
            yield table


class _Markdown(markdown.Markdown):
    elements: ClassVar = {
        **markdown.Markdown.elements,
        "fence": _Code,
        "code_block": _Code,
        "heading_open": _Heading,
        "table_open": _Table,
    }

    def __init__(self, source: str) -> None:
        super().__init__("", hyperlinks=False)
        self.parsed = _PARSER.parse(source)
        for token in (child for block in self.parsed for child in block.children or ()):
            # Whoever chats means a line break, as in an address or a verse.
            token.type = "hardbreak" if token.type == "softbreak" else token.type


def rendered(source: str, console: Console) -> list[Text]:
    lines = [_line(each) for each in console.render_lines(_Markdown(harmless(source)), pad=False)]
    filled = [number for number, line in enumerate(lines) if line]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _line(segments: list[Segment]) -> Text:
    # Cleaned again, since an entity such as &#x202e; only now became a character.
    line = Text.assemble(*((harmless(each.text), each.style or "") for each in segments), no_wrap=True)
    line.rstrip()
    return line


def settled(source: str) -> int:
    """How many characters are whole blocks, whose look nothing that follows can change."""
    lines = source.split("\n")[:-1]
    last = max(_block_starts("\n".join(lines)), default=0)
    return sum(len(line) + 1 for line in lines[:last])


def _block_starts(source: str) -> Iterator[int]:
    # A lone carriage return would count as a line to the parser alone.
    return (token.map[0] for token in _PARSER.parse(harmless(source)) if token.level == 0 and token.map)
