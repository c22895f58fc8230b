"""Inputs for the fuzzer: sound examples, spliced with one another and with what parsers stumble on."""

import json
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta, timezone
from itertools import chain
from random import Random
from typing import Any
from zoneinfo import ZoneInfo

SNAGS = (
    *"\"'\\[]{}:,#-.*&!|>`%=<?/ \t\n\r\0\x1b\x85\xa0\u2028\ufeffİıſßK²٣①½😀",
    *("0", "00", "-1", "13", "31", "60", "99", "0000", "0001", "9999", "9" * 20, "9" * 400, "9" * 5000, "1e999"),
    *("null", "NaN", "\\ud800", "\\u0000", "\\U00110000", "\\UFFFFFFFF", "---\n", "```", "//", "/*", "*/", "&a ", "*a"),
    *("!!binary ", "? ", "<<: ", "%YAML 1.9\n", "[[", "]]", '"""', "+24:00", "0001-01-01", "9999-12-31T23:59:59-12:00"),
)
_ZONES = (UTC, timezone(timedelta(hours=-12)), ZoneInfo("Europe/Brussels"), ZoneInfo("Australia/Lord_Howe"))
_PLAIN = (None, True, False, 0, -1, 1.5, 2**31, 2**63, -(2**70), 10**400, 1e300, float("nan"), float("inf"), "")
_TOKEN = re.compile(r"\d+|[^\W\d]+|.", re.DOTALL)

Maker = Callable[[Random], Any]


def moment(random: Random) -> datetime:
    return datetime.fromtimestamp(random.randrange(10**8, 7 * 10**9), random.choice(_ZONES))


def value(random: Random) -> Any:
    """Anything that JSON can hold."""
    size = range(random.randrange(3))
    match random.randrange(6):
        case 0:
            return [value(random) for _ in size]
        case 1:
            return {random.choice(SNAGS): value(random) for _ in size}
        case 2 | 3:
            return random.choice(SNAGS) + _character(random) * len(size)
    return random.choice(_PLAIN)


def one_of(*makers: Maker) -> Maker:
    return lambda random: random.choice(makers)(random)


def as_json(maker: Maker) -> Maker:
    return lambda random: json.dumps(maker(random))


def spliced(*examples: str) -> Maker:
    """Each edit puts a piece in the place of up to two tokens. A number is often swapped for a number."""
    split = [_TOKEN.findall(each) for each in examples]
    own = sorted({*chain(*split), *(f" {each[:200]} " for each in examples)})

    def make(random: Random) -> str:
        tokens = random.choice(split).copy()
        for _ in range(random.randint(1, 4)):
            at = random.randint(0, len(tokens))
            if "".join(tokens[at : at + 1]).isdigit() and random.randrange(2):
                tokens[at] = str(random.randrange(10 ** random.randint(1, 7)))
            else:
                piece = random.choice(random.choice((SNAGS, SNAGS, own, own, ("", _character(random)))))
                tokens[at : at + random.choice((0, 1, 1, 2))] = [piece]
        return "".join(tokens)

    return make


def reshaped(example: Any) -> Maker:
    """Still JSON, with some values swapped for others of any type."""
    text, own = json.dumps(example), [json.dumps(holder[key]) for holder, key in _slots(example)]

    def make(random: Random) -> Any:
        made = json.loads(text)
        for _ in range(random.randint(1, 3)):
            holder, key = random.choice(list(_slots(made)))
            holder[key] = value(random) if random.randrange(4) else json.loads(random.choice(own))
        return made

    return make


def scratched(data: bytes) -> Maker:
    def make(random: Random) -> bytes:
        made = bytearray(data)
        for _ in range(random.randint(1, 3)):
            made[random.randrange(len(made))] = random.choice((0, 1, 8, 0x2E, 0x2F, 0x80, 0xFF, random.randrange(256)))
        return bytes(made)

    return make


def _character(random: Random) -> str:
    return chr(random.randrange(random.choice((0x80, 0x3000, 0xD800))))


def _slots(held: Any) -> Iterator[tuple[Any, Any]]:
    for key in held if isinstance(held, dict) else range(len(held)) if isinstance(held, list) else ():
        yield held, key
        yield from _slots(held[key])
