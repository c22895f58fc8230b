"""Commands with parameters: make them from what varied, and know them again."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from cingulum.turn.practice.commands import HELD, telling, words

PARAMETER = re.compile(r"\{\{ ?([a-z][a-z0-9_]*) ?\}\}")
_NAMES = (
    ("date", r"\d{4}-?\d\d-?\d\d"),
    ("version", r"v?\d+(?:\.\d+)+\S*"),
    ("number", r"\d+"),
    ("text", r".* .*"),
    ("path", r".*(?:/|\.[a-z]).*"),
)


def generalised(runs: Sequence[Sequence[str]]) -> tuple[tuple[str, ...], dict[str, str]]:
    """The commands of several runs of one shape, latest last, and each parameter's latest value.

    What varies in step from one command to another is one parameter.
    """
    names: dict[tuple[str, ...], str] = {}
    commands = []
    for same in zip(*runs, strict=True):
        columns, latest = list(zip(*map(telling, same), strict=True)), words(same[-1])
        at = -1
        for column in columns:
            at = latest.index(column[-1], at + 1)
            if len(set(column)) > 1:
                before, values, after = _varying(column)
                name = names.setdefault(values, _name(values, before or latest[at - 1], list(names.values())))
                latest[at] = f"{before}{{{{{name}}}}}{after}"
        commands.append(" ".join(latest))
    return tuple(commands), {name: values[-1] for values, name in names.items()}


def _varying(column: Sequence[str]) -> tuple[str, tuple[str, ...], str]:
    """What the words start and end with, up to a mark, and what is left of each."""
    start = re.match(r"""(?:.*[=:/@_ "'-])?(?:v(?=\d|$))?""", _common_start(column))
    before = start[0] if start else ""
    before = re.sub(r"\d{4}-(?:\d\d-)?$", "", before)
    rests = [word[len(before) :] for word in column]
    end = re.search(r"""(?:[:/@_ "'-]|\.[a-z]).*""", _common_start([each[::-1] for each in rests])[::-1])
    after = end[0] if end else ""
    values = tuple(each[: len(each) - len(after)] for each in rests)
    return (before, values, after) if all(values) else ("", tuple(column), "")


def _common_start(texts: Sequence[str]) -> str:
    return "".join(same[0] for same in takewhile(lambda each: len(set(each)) == 1, zip(*texts, strict=False)))


def _name(values: Sequence[str], before: str, taken: Sequence[str]) -> str:
    option = re.match(r"--([a-z][a-z0-9-]+)=?$|([A-Za-z]\w+)=$", before)
    looks = next((name for name, form in _NAMES if all(re.fullmatch(form, each) for each in values)), "name")
    name = (option[1] or option[2]).lower().replace("-", "_") if option else looks
    return next(each for number in range(1, 99) if (each := f"{name}{number if number > 1 else ''}") not in taken)


@lru_cache(HELD)
def _patterns(template: str) -> list[re.Pattern[str]]:
    return [re.compile(".+".join(map(re.escape, PARAMETER.split(word)[::2]))) for word in telling(template)]


def fits(template: str, command: str) -> bool:
    """It has the same words, in any order, but for the parameters and how much it prints."""
    patterns, given = _patterns(template), telling(command)
    if len(patterns) != len(given):
        return False
    for pattern in sorted(patterns, key=lambda each: ".+" in each.pattern):
        if (word := next(filter(pattern.fullmatch, given), None)) is None:
            return False
        given.remove(word)
    return True
