"""Reads numbers with their units, from a reply or from a command's output."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from cingulum.turn.audit.lazy import Lazy

Dimension = Literal["plain", "percent", "times", "time", "size"]

_TIME = {
    "ns nanosecond": 1e-9, "us µs μs microsecond": 1e-6, "ms msec millisecond": 1e-3, "s sec second": 1.0,
    "min minute": 60.0, "h hr hour": 3600.0, "day": 86400.0,
}  # fmt: skip
_SIZES = ("b byte", "kb kib ki kilobyte", "mb mib mi megabyte", "gb gib gi gigabyte", "tb tib terabyte")
# A unit has several scales when it is ambiguous: "MB" is decimal or binary, and "M" is millions, megabytes or minutes.
_UNITS: dict[str, tuple[Dimension, tuple[float, ...]]] = {
    **{name: ("time", (scale,)) for names, scale in _TIME.items() for name in names.split()},
    **{name: ("size", (1000.0**power, 1024.0**power)) for power, names in enumerate(_SIZES) for name in names.split()},
    "%": ("percent", (1.0,)), "percent": ("percent", (1.0,)), "x": ("times", (1.0,)), "fold": ("times", (1.0,)),
    "k": ("plain", (1e3, 1024.0)), "m": ("plain", (1e6, 1024.0**2, 60.0)), "g": ("plain", (1e9, 1024.0**3)),
    "thousand": ("plain", (1e3,)), "million": ("plain", (1e6,)), "billion": ("plain", (1e9,)),
}  # fmt: skip
_NUMBER = Lazy(
    r"(?<![\w.])(\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,15})(?:\.(\d{1,12}))?(?!\d|\.\d)(?:([ -]?)(%|[a-zµμ]{1,12}))?"
)
_CLOCK = Lazy(
    r"(?<![\w.:])(?:(\d{1,3})(?:h ?|:))?(\d{1,3})(?:m ?|:| min(?:utes?)? )(\d{1,2}(?:\.\d{1,9})?)(?: ?s|(?![\w:]))"
)


@dataclass(frozen=True, slots=True)
class Quantity:
    """`step` is the worth of the last digit written. `word` follows a number that has no unit."""

    value: float
    step: float
    dimension: Dimension = "plain"
    scales: tuple[float, ...] = (1.0,)
    word: str = ""
    start: int = 0
    end: int = 0

    @property
    def amount(self) -> float:
        """In seconds or bytes."""
        return self.value * self.scales[0]


def quantities_in(text: str) -> Iterator[Quantity]:
    for match in _NUMBER.re.finditer(text):
        whole, fraction, gap, word = match.groups("")
        value = float(f"{whole.replace(',', '')}.{fraction}")
        step = 10.0 ** -len(fraction)
        unit = _UNITS.get(word) or (_UNITS.get(word.removesuffix("s")) if len(word) > 3 or word == "hrs" else None)
        if unit and word != "b" and not (gap and word in ("k", "m", "g", "x", "us") and not fraction):
            yield Quantity(value, step, *unit, start=match.start(), end=match.end())
        else:
            yield Quantity(value, step, word=word, start=match.start(), end=match.start(3) if word else match.end())


def durations_in(text: str) -> Iterator[Quantity]:
    """Times in several units, such as 1m32s or 01:32."""
    for match in _CLOCK.re.finditer(text):
        hours, minutes, seconds = (float(part) for part in match.groups("0"))
        yield Quantity(hours * 3600 + minutes * 60 + seconds, 1.0, "time", start=match.start(), end=match.end())
