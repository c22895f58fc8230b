"""An RSS or Atom feed, or one page. Nothing that it links to is fetched."""

import io
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import feedparser
from bs4 import UnicodeDammit

from cingulum.errors import InvalidInput
from cingulum.importers.items import Note
from cingulum.records import Problem
from cingulum.sources.documents import Document, Listing, SourceUnavailable
from cingulum.sources.fetching import Fetched, fetch
from cingulum.sources.markup import page_passages, parsed, text_passages
from cingulum.store.rows import digest

_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_OPENING_BYTES = 2000
_ROOT = re.compile(rb"<(html|rss|feed|rdf:rdf)\b", re.IGNORECASE)
# Some sites write an emoji as its two UTF-16 halves, and the parser fails on either.
_HALF_A_CHARACTER = re.compile(rb"&#(?:x0*(d[89a-f][0-9a-f]{2})|0*(5[5-7]\d{3}));", re.IGNORECASE)


def read(address: str, cursor: tuple[str, ...]) -> Iterator[Listing]:
    conditions = {name: value for name, value in zip(_CONDITIONS.values(), cursor, strict=False) if value}
    if (fetched := fetch(address, conditions)) is None:
        return
    cursor = tuple(value if (value := fetched.headers.get(name, "")).isascii() else "" for name in _CONDITIONS)
    media = fetched.headers.get("Content-Type", "text/html").partition(";")[0].strip().lower()
    root = _ROOT.search(fetched.body[:_OPENING_BYTES])
    is_html = root is not None and root[1].lower() == b"html"
    # Servers often call a feed HTML or plain text. A page that only names a feed's namespace would pass for one.
    feed = None if is_html else _feed(fetched)
    if feed is None and root and not is_html:
        raise SourceUnavailable(f"{address} is a feed that cannot be read")
    if feed is not None and feed.get("version"):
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


def _feed(fetched: Fetched) -> Any:
    """None if the parser fails. Given a stream, it fetches nothing."""
    charset = f"; charset={fetched.charset}" if fetched.charset else ""
    body = io.BytesIO(_HALF_A_CHARACTER.sub(_unless_half, fetched.body))
    try:
        return feedparser.parse(
            body, response_headers={"content-type": f"application/xml{charset}"}, sanitize_html=False
        )
    except Exception:  # noqa: BLE001  On odd markup it raises anything from TypeError to OverflowError.
        return None


def _unless_half(reference: re.Match[bytes]) -> bytes:
    return b"" if reference[1] or 0xD800 <= int(reference[2]) <= 0xDFFF else reference[0]


def _page(address: str, fetched: Fetched, is_html: bool) -> Document:
    text = UnicodeDammit(fetched.body, list(filter(None, [fetched.charset])), is_html=is_html).unicode_markup or ""
    try:
        notes = list((page_passages if is_html else text_passages)(text, None))
    except InvalidInput as error:
        raise SourceUnavailable(f"{address} {error}") from error
    if not notes:
        raise SourceUnavailable(f"{address} has no text; its scripts are not run")
    # Its bytes may differ on each visit, by a nonce or an advertisement.
    return Document(name="page", where=address, stamp=digest(*(each.key for each in notes)), read=lambda: notes)


def _entry(address: str, entry: Any) -> Document:
    def said() -> Iterator[Note]:
        is_marked_up = "html" in entry.get("title_detail", {}).get("type", "")
        plain = parsed(f"<p>{title}</p>").get_text() if is_marked_up else title
        return (page_passages if "html" in content.get("type", "") else text_passages)(text, at, plain)

    # The content may be empty, or only point elsewhere.
    texts = (*entry.get("content", ()), entry.get("summary_detail", {}))
    content: Any = next((each for each in texts if each.get("value")), {})
    title, text, link = entry.get("title", ""), content.get("value", ""), entry.get("link", "")
    written = dict(entry).get("updated_parsed") or entry.get("published_parsed")
    at = datetime(*written[:5]).replace(tzinfo=UTC) if written and written[0] >= 1970 else None
    return Document(
        name=f"/{entry.get('id') or link or title or text}",
        # A feed may claim any link, so its own address comes first.
        where=f"{address} {link}".strip(),
        stamp=digest(title, text),
        read=said,
    )
