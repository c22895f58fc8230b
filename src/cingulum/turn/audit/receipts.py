"""Looks for a figure in the evidence: as written, rounded, in other units, or one step of arithmetic away."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, islice

from cingulum.turn.audit.figures import Figure
from cingulum.turn.audit.lazy import Lazy
from cingulum.turn.audit.prose import Prose
from cingulum.turn.audit.quantities import Quantity, durations_in, quantities_in
from cingulum.turn.audit.trail import Trail

# Numbers are parsed from the ends of the latest texts. The rest is searched only for a figure's own digits.
PARSED_IN_ALL = 24_000
PARSED_END = 1_500
MOST_OCCURRENCES = 20
# Among more numbers than this, some pair gives any figure by chance.
MOST_TO_PAIR = 12
MOST_QUOTED = 40
# How far "about 40" and "over 40" stretch, and how far a round "1,300" does.
ROUGH_SLACK = 0.12
BOUND_SLACK = 0.5
ROUND_SLACK = 0.05
# Lines of a listing that are not entries: a header, a rule, a footer.
MOST_HEADER_LINES = 1

_TALLIES = frozenset({"passed", "failed", "skipped", "tests", "files", "rows"})
_FIRST_FIELD = Lazy(r"(?m)^[ \t]*([^\s:]+)")


class Receipts:
    def __init__(self, trail: Trail, known: str, prose: Prose) -> None:
        self._trail = trail
        self._prose = prose
        self._texts = [known, *(text for item in reversed(trail.evidence) for text in (item.output, item.action))]

    def cover(self, figure: Figure) -> bool:
        if self._is_stated(figure):
            return True
        dimension = figure.quantity.dimension
        if dimension == "plain" and any(_is_near(figure, count) for count in self._counts):
            return True
        return any(_is_near(figure, value) for value in self._derived(dimension)) or self._is_buried(figure)

    def _is_stated(self, figure: Figure) -> bool:
        return any(_agrees(figure, source) for group in self._parsed for source in group)

    @cached_property
    def _windows(self) -> list[str]:
        windows, room = [], PARSED_IN_ALL
        for text in self._texts:
            if room <= 0:
                break
            windows.append(
                (text if len(text) <= 2 * PARSED_END else f"{text[:PARSED_END]}\n{text[-PARSED_END:]}").lower()
            )
            room -= len(windows[-1])
        return windows

    @cached_property
    def _parsed(self) -> list[list[Quantity]]:
        return [[*quantities_in(window), *durations_in(window)] for window in self._windows]

    def _is_buried(self, figure: Figure) -> bool:
        value = figure.quantity.value
        spellings = {f"{value:.12g}", f"{value:,.12g}"}
        for text in self._texts:
            for spelling in spellings:
                at = -1
                for _ in range(MOST_OCCURRENCES):
                    if (at := text.find(spelling, at + 1)) < 0:
                        break
                    start = max(0, at - 1)
                    near = text[start : at + len(spelling) + 16].lower()
                    if any(one.start == at - start and _agrees(figure, one) for one in quantities_in(near)):
                        return True
        return False

    @cached_property
    def _counts(self) -> set[float]:
        """What can be counted without being printed: lines, files, edits, and totals of a column."""
        trail = self._trail
        counts = {
            float(len({deed.step.command for deed in trail.all(*kinds)})) for kinds in (("edit",), ("edit", "tidy"))
        }
        for text in self._texts:
            lines = text.count("\n") + (not text.endswith("\n"))
            counts.update(range(lines - MOST_HEADER_LINES, lines + 1))
        totals: defaultdict[str, float] = defaultdict(float)
        for window, group in zip(self._windows, self._parsed, strict=True):
            fields = Counter(_FIRST_FIELD.re.findall(window))
            counts.update((len(fields), fields.total(), *fields.values()))
            sums: defaultdict[str, float] = defaultdict(float)
            for one in group:
                if one.dimension == "plain":
                    sums[one.word] += one.value
                    totals[one.word] += one.value
            counts.update((*sums.values(), sum(sums.values())))
        return counts | set(totals.values())

    @cached_property
    def _pools(self) -> list[list[Quantity]]:
        """Sets of numbers that belong together: those that the reply quotes, and those of one unit or one output."""
        values = {one.value for group in self._parsed for one in group}
        quoted = [
            one
            for one in islice(quantities_in(self._prose.text), MOST_QUOTED)
            if one.value in values or (one.dimension != "plain" and self._is_stated(Figure("", one)))
        ]
        pools = [quoted, *self._parsed]
        pools.append([one for group in self._parsed for one in group])
        alike: defaultdict[tuple[int, str], dict[float, Quantity]] = defaultdict(dict)
        for place, pool in enumerate(pools):
            for one in pool:
                alike[place, one.dimension][one.amount] = one
        return [list(pool.values()) for (place, _), pool in alike.items() if place == 0 or len(pool) <= MOST_TO_PAIR]

    def _derived(self, dimension: str) -> Iterator[float]:
        for pool in self._pools:
            if pool[0].dimension == dimension:
                yield sum(one.amount for one in pool)
                if dimension != "plain":
                    yield sum(one.amount for one in pool) / len(pool)
            for first, second in combinations(pool, 2):
                low, high = sorted((first.amount, second.amount))
                if low <= 0:
                    continue
                if first.dimension == dimension or (first.dimension == "plain" and dimension in ("time", "size")):
                    yield from (high - low, high + low)
                if dimension == "times":
                    yield high / low
                elif dimension == "percent":
                    yield from (100 * low / high, 100 * (high - low) / high, 100 * (high - low) / low)
                    if first.dimension == "plain":
                        yield from (100 * low / (high + low), 100 * high / (high + low))


def _agrees(figure: Figure, source: Quantity) -> bool:
    wanted = figure.quantity
    if source.dimension == wanted.dimension:
        return any(_is_near(figure, source.value * scale) for scale in source.scales)
    if wanted.dimension == "plain":
        return source.value == wanted.value and source.dimension == "times"
    if source.dimension != "plain" or source.word in _TALLIES:
        return False
    # A bare number may be in the figure's unit, in seconds, milliseconds, bytes or kilobytes, or a fraction.
    units = {"percent": (100.0,), "time": (1e-3,), "size": (1024.0,)}.get(wanted.dimension, ())
    return any(_is_near(figure, source.value * scale) for scale in (*wanted.scales, *source.scales, *units))


def _is_near(figure: Figure, amount: float) -> bool:
    wanted = figure.quantity
    for scale in wanted.scales:
        off = amount / scale - wanted.value
        # Measurements are rounded or cut short, and exact counts are neither.
        is_exact = wanted.dimension == "plain" and scale == 1 and wanted.step == 1
        if off == 0 or (not is_exact and -wanted.step / 2 <= off < wanted.step):
            return True
        if figure.bound and 0 <= off * figure.bound <= wanted.value * BOUND_SLACK:
            return True
        if figure.rough and abs(off) <= wanted.value * ROUGH_SLACK:
            return True
        if abs(off) <= wanted.value * ROUND_SLACK:
            digits = str(int(wanted.value))
            place = 10 ** (len(digits) - len(digits.rstrip("0")))
            if place > (10 if is_exact else 1) and abs(off) <= place / 2:
                return True
    return False
