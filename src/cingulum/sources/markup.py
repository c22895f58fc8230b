"""HTML as passages."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime

from bs4 import BeautifulSoup, ParserRejectedMarkup
from markdownify import MarkdownConverter

from cingulum.errors import InvalidInput
from cingulum.importers.items import Note
from cingulum.importers.notes import split_notes, state

# What a reader does not see, and what surrounds every page of a site.
_LEFT_OUT = "head, title, script, style, template, noscript, svg, iframe, nav, footer, aside, button, select, [hidden]"
_UNSEEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_CONVERTER = MarkdownConverter(
    heading_style="atx", strip=["a", "img"], escape_underscores=False, escape_asterisks=False, bullets="-"
)


def parsed(html: str | bytes) -> BeautifulSoup:
    try:
        with warnings.catch_warnings(action="ignore"):  # It warns of text that looks like an address, or like XML.
            return BeautifulSoup(html, "html.parser")
    except ParserRejectedMarkup:
        raise InvalidInput("has HTML that cannot be read") from None


def page_passages(html: str | bytes, at: datetime | None, title: str = "") -> Iterator[Note]:
    page = parsed(html)
    title = title or (page.title.get_text(" ", strip=True) if page.title else "")
    for tag in [*page.select(_LEFT_OUT), *page.find_all(style=_UNSEEN)]:
        tag.extract()
    try:
        text = _CONVERTER.convert_soup(page.main or page).strip()
    except RecursionError:
        raise InvalidInput("is nested too deeply to be read") from None
    return text_passages(text, at, title)


def text_passages(text: str, at: datetime | None, title: str = "") -> Iterator[Note]:
    template = Note("", "", at=at)
    return split_notes(template, text.splitlines(), subject=title) if text.strip() else state(template, "", title=title)
