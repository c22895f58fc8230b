"""Templates, and the filters that they share."""

from collections.abc import Mapping
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

import jinja2
from starlette.responses import HTMLResponse

from cingulum.records import SHORT_ID_CHARACTERS

if TYPE_CHECKING:
    from cingulum.web.visit import Visitor

FOLDER = Path(__file__).parent


def address(path: str, /, **query: Any) -> str:
    """Without the base. Values that are None, False or empty are left out."""
    given = {name: value for name, value in query.items() if not (value is None or value is False or value == "")}
    return f"{quote(path)}?{urlencode(given, doseq=True)}" if given else quote(path)


def page(template: str, base: str, visitor: "Visitor | None", values: Mapping[str, Any], status: int) -> HTMLResponse:
    common = {
        "url": lambda path, /, **query: base + address(path, **query),
        "base": base,
        "visitor": visitor,
        "may_write": bool(visitor and visitor.may_write),
        "notice": None,
        "problem": "",
        "here": "/",
    }
    return HTMLResponse(
        _templates().get_template(template).render(common | dict(values)).encode(errors="replace"), status
    )


def _local(moment: datetime) -> datetime:
    try:
        return moment.astimezone()
    except (OverflowError, ValueError, OSError):
        return moment


def day(moment: datetime) -> str:
    return f"{_local(moment).day} {_local(moment):%b %Y}"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def sentence(text: object) -> str:
    said = str(text).strip()
    return said[:1].upper() + said[1:] + ("." if said and said[-1] not in ".?!" else "")


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {
        "day": day,
        "time": lambda moment: f"{_local(moment):%H:%M}",
        "moment": lambda moment: f"{day(moment)}, {_local(moment):%H:%M}",
        "iso_day": lambda moment: _local(moment).date().isoformat(),
        "counted": counted,
        "sentence": sentence,
        "percent": lambda share: f"{share:.0%}",
        "short": lambda id: id[:SHORT_ID_CHARACTERS],
    }
    return templates
