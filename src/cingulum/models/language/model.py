"""One configured model: its retries, what it has refused, and the bill for each request."""

import random
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Protocol

from cingulum.errors import StorageError
from cingulum.models.language.draft import Feature, tokens_to_read, tokens_to_write
from cingulum.models.language.exchange import Closed, Exchange, Failure, template_takes_tools
from cingulum.models.language.messages import Answer, Depth, Listener, Prompt
from cingulum.models.language.spec import Spec
from cingulum.records import Piece, Usage
from cingulum.settings import ModelSettings

FIRST_PAUSE_SECONDS = 0.5
# Someone may be waiting. A server that asks for longer is left for the next model.
LONGEST_PAUSE_SECONDS = 20.0
COOL_OFF_SECONDS = 60.0
LONGEST_COOL_OFF_SECONDS = 900.0
# A CPU reads a long prompt at tens of tokens a second, and some models think in silence.
SLOW_START = 10
_SETTLE_SECONDS = 2.0
# These blame the request, and say nothing of the model's health.
_BAD_REQUEST = (400, 413, 422)

# No API has a code for "I lack that feature". Servers name the parameter, in one of a few ways.
_REFUSES = re.compile(
    r"support|requires|unknown|unrecogni[sz]ed|unexpected (field|keyword|param)|unavailable|invalid \w* ?value"
    r"|not (permitted|allowed|available|enabled|implemented)|cannot be (disabled|turned)|mandatory"
    r"|must be one of|should be|does not match any|too large|maximum allowed",
    re.IGNORECASE,
)
_NAMED: dict[Feature, str] = {
    "room": r"max_(completion_)?tokens.*(too large|at most|maximum|less than)",
    # OpenAI's newer models think by default, so to leave the depth out is not enough.
    "thinking_with_tools": r"tools with reasoning",
    "effort": r"(?<!reasoning[_. ])effort",
    "thinking": r"reasoning|think",
    "counts": r"stream_options|include_usage",
    "max_tokens": r"max_completion_tokens",
    "schema": r"response_format|json_schema|output_config|output format|structured output",
    # A path such as tools.0.name or tools[0] blames one tool.
    "tools": r"\btools\b(?![.\[]\d)|tool[ _](choice|use|call)(ing|s)?\b|function[ _]call",
}
_DOES_WITHOUT: dict[Feature, str] = {
    "thinking": "does not take a depth of thought, so it thinks as it sees fit",
    "thinking_with_tools": "cannot think while it has tools, so it answers without thinking",
    "tools": "does not take tools, so it answers without them",
}


class Bill(Protocol):
    def settle(self, usage: Usage, *, failed: bool) -> None: ...


class Meter(Protocol):
    def open(self, model: str, purpose: str, most: Usage, cap: int | None) -> Bill:
        """Under a cap, set `most` aside or raise CapReached."""


class Traffic:
    """The requests in flight for one brain."""

    def __init__(self) -> None:
        self.closed = threading.Event()
        self._open: set[Exchange] = set()
        self._changed = threading.Condition()

    @contextmanager
    def carrying(self, exchange: Exchange) -> Iterator[None]:
        with self._changed:
            if self.closed.is_set():
                raise Closed
            self._open.add(exchange)
        try:
            yield
        finally:
            with self._changed:
                self._open.discard(exchange)
                self._changed.notify_all()

    def close(self) -> None:
        """Drop them all, and give each a moment to be metered."""
        with self._changed:
            self.closed.set()
            for exchange in self._open:
                exchange.drop()
            self._changed.wait_for(lambda: not self._open, _SETTLE_SECONDS)


class Model:
    def __init__(self, spec: Spec, settings: ModelSettings, meter: Meter, traffic: Traffic) -> None:
        self.spec = spec
        self.name = spec.name
        self._settings = settings
        self._meter = meter
        self._traffic = traffic
        # A model may take one depth and refuse another.
        self._refused: frozenset[tuple[Feature, Depth | None]] = frozenset()
        self._down_until = 0.0
        self._has_template: bool | None = None if spec.provider == "llama.cpp" else True

    @property
    def is_down(self) -> bool:
        return time.monotonic() < self._down_until

    @property
    def takes_tools(self) -> bool:
        if not self._settings.tools or ("tools", None) in self._refused:
            return False
        if self._has_template is None:
            self._has_template = template_takes_tools(self.spec)
        return self._has_template is not False

    def answer(self, prompt: Prompt, purpose: str, cap: int | None, listener: Listener) -> Answer:
        without = frozenset(feature for feature, depth in self._refused if depth in (None, prompt.depth))
        newly: list[Feature] = []
        if prompt.tools and "tools" not in without and not self.takes_tools:
            without |= {"tools"}
            newly += ["tools"] if self._settings.tools else []
        retries = 0
        while True:
            if "tools" in without:
                prompt = replace(prompt, tools=())
            try:
                answer = self._request(prompt, without, purpose, cap, listener)
                break
            except Failure as failure:
                if feature := _refused_feature(failure, prompt, without):
                    without |= {feature}
                    newly.append(feature)
                else:
                    self._pause_or_raise(failure, retries)
                    retries += 1
        self._down_until = 0.0
        # Remembered only now that doing without has helped.
        self._refused |= {(each, prompt.depth if each in ("thinking", "effort") else None) for each in newly}
        for feature in newly:
            if feature in _DOES_WITHOUT and (feature != "thinking" or prompt.depth != "none"):
                listener(Piece("notice", f"{self.name} {_DOES_WITHOUT[feature]}"))
        return answer

    def _pause_or_raise(self, failure: Failure, retries: int) -> None:
        asked = failure.wait or 0
        if not failure.is_passing or retries >= self._settings.retries or asked > LONGEST_PAUSE_SECONDS:
            if failure.status not in _BAD_REQUEST:
                self._down_until = time.monotonic() + min(max(asked, COOL_OFF_SECONDS), LONGEST_COOL_OFF_SECONDS)
            raise failure
        backoff = min(FIRST_PAUSE_SECONDS * 2 ** min(retries, 10), LONGEST_PAUSE_SECONDS) * random.uniform(0.5, 1)
        if self._traffic.closed.wait(backoff if failure.wait is None else asked):
            raise Closed

    def _request(
        self, prompt: Prompt, without: frozenset[Feature], purpose: str, cap: int | None, listener: Listener
    ) -> Answer:
        exchange = Exchange(self.spec, prompt, without)
        is_slow = not self.spec.is_makers or prompt.depth != "none" or "thinking" in without
        first_seconds = self._settings.first_token_seconds * (SLOW_START if is_slow else 1)
        most = Usage(tokens_to_read(prompt), tokens_to_write(prompt, without))
        with self._traffic.carrying(exchange):
            bill = self._meter.open(self.name, purpose, most, cap)
            has_spoken = False
            try:
                for piece in exchange.pieces(first_seconds, self._settings.next_token_seconds):
                    has_spoken = True
                    listener(piece)
            except Failure:
                if has_spoken:
                    listener(Piece("restart"))
                raise
            finally:
                exchange.drop()
                usage = exchange.draft.usage(prompt) if exchange.is_billed else Usage()
                try:
                    bill.settle(usage, failed=not exchange.draft.stop)
                except StorageError as error:
                    # The answer is paid for by now. Under a cap, what was set aside stays counted.
                    listener(Piece("notice", f"this call was not metered: {error}"))
        return exchange.draft.answer(prompt, self.name)


def _refused_feature(failure: Failure, prompt: Prompt, without: frozenset[Feature]) -> Feature | None:
    reason = str(failure)
    if failure.status not in (400, 404, 422, 500, 501) or not _REFUSES.search(reason):
        return None
    unused = {"tools": not prompt.tools, "schema": not prompt.schema, "room": prompt.depth in ("none", "some")}
    unused["thinking_with_tools"] = not prompt.tools or prompt.depth == "none"
    named = [feature for feature, pattern in _NAMED.items() if re.search(pattern, reason, re.IGNORECASE)]
    return next((feature for feature in named if feature not in without and not unused.get(feature)), None)
