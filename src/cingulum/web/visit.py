"""One request as a page's handler meets it."""

import hashlib
import hmac
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode

from starlette.datastructures import ImmutableMultiDict
from starlette.responses import RedirectResponse, Response

from cingulum.attention.reach import Reach
from cingulum.brain import Brain
from cingulum.cognition.dates import parse_moment
from cingulum.errors import Error, InvalidInput
from cingulum.web import rendering

T = TypeVar("T")
Emit = Callable[[Mapping[str, Any]], None]
_NOTICE = ("said", "undo", "seal")


@dataclass(frozen=True, slots=True, kw_only=True)
class Visitor:
    """Whoever was let in. `using` lends their brain to this thread, and after `renew` it is opened afresh."""

    secret: str = field(repr=False)
    may_write: bool
    local: bool
    upload_bytes: int
    using: Callable[[], AbstractContextManager[Brain]]
    renew: Callable[[], None]
    owner: str = ""
    owners: Sequence[str] = ()

    @property
    def key(self) -> str:
        return self.seal("visitor")

    @property
    def csrf(self) -> str:
        """It differs by owner, so that a form from one brain is not sent to another after a switch."""
        return self.seal("form")

    def seal(self, *texts: str) -> str:
        sealed = "\0".join([self.owner, *texts]).encode(errors="replace")
        return hmac.new(self.secret.encode(), sealed, hashlib.sha256).hexdigest()[:32]


@dataclass(frozen=True, slots=True)
class Stream:
    """An answer in lines of JSON. Once the browser has left, `emit` raises `Left`."""

    work: Callable[[Emit], object]


class Left(Error):
    """The browser stopped listening."""


Answer = Response | Stream


@dataclass(frozen=True, slots=True, kw_only=True)
class Visit:
    """`fields` are a page's query or an action's form. `here` is the address without the base or any notice.

    `told` words an error for this visitor, who on a server must not learn its paths.
    """

    brain: Brain
    visitor: Visitor
    base: str
    here: str
    params: Mapping[str, str]
    fields: ImmutableMultiDict[str, str]
    told: Callable[[Error], Error]
    upload: Path | None = None

    def part(self, made: Callable[[Reach], T]) -> T:
        return self.brain._reach().part(made)

    def param(self, name: str) -> str:
        return self.params[name]

    def get(self, name: str, default: str = "") -> str:
        """With the line ends that a browser adds taken back."""
        return self.fields.get(name, default).replace("\r\n", "\n")

    def all(self, name: str) -> list[str]:
        return self.fields.getlist(name)

    def need(self, name: str) -> str:
        if not (value := self.get(name).strip()):
            raise InvalidInput(f"the {name} is empty")
        return value

    def number(self, name: str, default: int = 0) -> int:
        if not (text := self.get(name).strip()):
            return default
        if not (text.isascii() and text.isdecimal() and len(text) < 19):
            raise InvalidInput(f"the {name} must be a whole number")
        return int(text)

    def date(self, name: str, *, end: bool = False) -> datetime | None:
        """A day stands for its start, or its `end`."""
        text = self.get(name).strip()
        return parse_moment(text, self.brain.clock(), name.replace("_", " "), end=end) if text else None

    def render(self, template: str, /, status: int = 200, **values: Any) -> Response:
        said, operations = self.get("said"), self.all("undo")
        # Sealed, so that a link cannot put words into the page's mouth.
        is_ours = hmac.compare_digest(self.get("seal").encode(), self.visitor.seal(said, *operations).encode())
        notice = {"said": said, "operations": operations} if is_ours else None
        common = {"notice": notice, "here": self.here, "now": self.brain.clock()}
        return rendering.page(template, self.base, self.visitor, common | values, status)

    def done(self, said: str = "", *, to: str | None = None, undo: Iterable[str | None] = ()) -> Response:
        """Go to a page, by default the one that the form was on, and say there what was done."""
        place, _, fragment = (to or self.here).partition("#")
        path, _, query = without_notice(place).partition("?")
        operations = [each for each in undo if each]
        notice = [("said", said), *(("undo", each) for each in operations)]
        sealed = urlencode([*notice, ("seal", self.visitor.seal(said, *operations))]) if said else ""
        query = "&".join(filter(None, [query, sealed]))
        return RedirectResponse(f"{self.base}{path}{query and '?'}{query}{fragment and '#'}{fragment}", 303)

    def stream(self, work: Callable[[Emit], object]) -> Stream:
        return Stream(work)


def without_notice(address: str) -> str:
    path, _, query = address.partition("?")
    kept = urlencode([pair for pair in parse_qsl(query, keep_blank_values=True) if pair[0] not in _NOTICE])
    return f"{path}?{kept}" if kept else path
