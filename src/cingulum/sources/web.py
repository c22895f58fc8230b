"""An RSS or Atom feed, or one page. Nothing that it links to is fetched."""

import io
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from typing import Any

import feedparser
from bs4 import BeautifulSoup, UnicodeDammit

from cingulum.records import Problem
from cingulum.sources.documents import Document, Listing, SourceUnavailable
from cingulum.sources.fetching import Fetched, fetch
from cingulum.sources.markup import page_passages, text_passages
from cingulum.store.rows import digest

_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_OPENING_BYTES = 2000


def read(address: str, cursor: tuple[str, ...]) -> Iterator[Listing]:
    conditions = {name: value for name, value in zip(_CONDITIONS.values(), cursor, strict=False) if value}
    if (fetched := fetch(address, conditions)) is None:
        return
    cursor = tuple(value if (value := fetched.headers.get(name, "")).isascii() else "" for name in _CONDITIONS)
    media = fetched.headers.get("Content-Type", "text/html").partition(";")[0].strip().lower()
    is_html = b"<html" in fetched.body[:_OPENING_BYTES].lower()
    # Given a stream, the parser fetches nothing. Servers often call a feed HTML or plain text, so it is always tried.
    charset = f"; charset={fetched.charset}" if fetched.charset else ""
    feed = feedparser.parse(
        io.BytesIO(fetched.body), response_headers={"content-type": f"application/xml{charset}"}, sanitize_html=False
    )
    if feed.get("version"):
        is_broken = feed.bozo and not isinstance(feed.bozo_exception, feedparser.ThingsNobodyCaresAboutButMe)
        if is_broken and not feed.entries:
            raise SourceUnavailable(f"{address} is a feed that cannot be read")
        problems = [Problem(address, None, "is not well-formed, and was read as far as it could be")] * is_broken
        # Old entries roll off a feed, and are no less true for that.
        yield Listing([_entry(address, each) for each in feed.entries[::-1]], cursor, problems=problems)
    elif is_html or "html" in media or media in ("text/plain", "text/markdown"):
        yield Listing([_page(address, fetched, is_html or "html" in media)], cursor)
    else:
        raise SourceUnavailable(f"{address} is not a feed, a page or text")


def _page(address: str, fetched: Fetched, is_html: bool) -> Document:
    text = UnicodeDammit(fetched.body, list(filter(None, [fetched.charset])), is_html=is_html).unicode_markup or ""
    notes = list((page_passages if is_html else text_passages)(text, None))
    if not notes:
        raise SourceUnavailable(f"{address} has no text; its scripts are not run")
    # Its bytes may differ on each visit, by a nonce or an advertisement.
    return Document(name="page", where=address, stamp=digest(*(each.key for each in notes)), read=lambda: notes)


def _entry(address: str, entry: Any) -> Document:
    title = entry.get("title", "")
    if "html" in entry.get("title_detail", {}).get("type", ""):
        title = BeautifulSoup(f"<p>{title}</p>", "html.parser").get_text()
    content = next(iter(entry.get("content", ())), None) or entry.get("summary_detail") or {}
    text, link = content.get("value", ""), entry.get("link", "")
    written = dict(entry).get("updated_parsed") or entry.get("published_parsed")
    at = datetime(*written[:5]).replace(tzinfo=UTC) if written and written[0] >= 1970 else None
    return Document(
        name=f"/{entry.get('id') or link or title or text}",
        # A feed may claim any link, so its own address comes first.
        where=f"{address} {link}".strip(),
        stamp=digest(title, text),
        read=partial(page_passages if "html" in content.get("type", "") else text_passages, text, at, title),
    )
