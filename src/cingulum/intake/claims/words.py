"""A sentence as words. Unlike search terms, these keep every sign and symbol, and a date or a time is one word."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from cingulum.index.terms import terms
from cingulum.intake.claims import grammar
from cingulum.intake.claims.meanings import SAME_VERBS, SAME_WORDS

Kind = Literal["small", "mark", "plain", "name", "code", "number", "time", "date", "day"]
VALUES = frozenset({"number", "time", "date", "day"})


class Word(NamedTuple):
    text: str  # Equal only for words that are certainly the same.
    key: str  # Equal across inflections.
    kind: Kind
    written: str = ""


Words = tuple[Word, ...]

_QUOTES = str.maketrans("’‘“”", "''\"\"")
_SPELT_OUT = [
    (re.compile(pattern, re.IGNORECASE), full)
    for pattern, full in (
        (r"\b(?:can't|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"(?<=\bI)'m\b", " am"),
        (r"(?<=\w)'re\b", " are"),
        (r"(?<=\w)'ve\b", " have"),
        (r"(?<=\w)'ll\b", " will"),
        (r"(?<=\w)'d\b", " would"),
        (r"\b(it|he|she|that|there)'s\b", r"\1 is"),
        (r"(?<=\w)'s\b|(?<=\ws)'(?= \w)", " 's"),
    )
]
_TOKEN = re.compile(r"""'s(?!\S)|`[^`]+`|[,;:()](?!\S)|\(|[^\s"]+?(?=[,;:)"'.!?]*(?:[\s"]|$))""")
_NUMBER = re.compile(r"([$€£]?)([-+]?\d+(?:,\d{3})*(?:\.\d+)*)(%|[A-Za-z]{1,4})?")
_CLOCK = re.compile(r"(\d\d?)(?::(\d\d))?(am|pm)?")
_HOUR = re.compile(r"([-+]?\d+)(?:\.(\d\d))?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{2,4}|q[1-4]")
_DAY_OF_MONTH = re.compile(r"(\d\d?)(?:st|nd|rd|th)?")
_ORDINARY = re.compile(r"[^\W\d_]+(?:[-'][^\W\d_]+)*")


def split(text: str) -> Words:
    text = unicodedata.normalize("NFC", text).translate(_QUOTES)
    if "'" in text or "annot" in text:
        for pattern, full in _SPELT_OUT:
            text = pattern.sub(full, text)
    words: list[Word] = []
    for token in _TOKEN.findall(text):
        for word in _read_token(token, not words):
            _append(words, word)
    return tuple(words)


def keys(words: Iterable[Word]) -> frozenset[str]:
    """The words that carry content."""
    return frozenset(word.key for word in words if word.kind not in ("small", "mark"))


def texts(words: Iterable[Word]) -> tuple[str, ...]:
    """The wording, without what two tellings of one fact may differ in."""
    return tuple(word.text for word in words if word.text not in grammar.ARTICLES and word.text != ",")


def key_of(word: str) -> str:
    verb = grammar.VERB_FORMS.get(word, (word,))[0]
    return _stem(SAME_VERBS.get(verb, word))


def _stem(word: str) -> str:
    return found[0] if word.isascii() and (found := terms(word)) else word


def _value(text: str, kind: Kind, written: str) -> Word:
    return Word(text, text, kind, written)


@lru_cache(maxsize=20_000)
def _read_token(token: str, opens: bool) -> Words:
    if token != "'s" and token.startswith("'"):
        token = token[1:]
    lower = token.lower()
    if not token.strip(".!?'"):
        return (_value(token, "mark", token),) if token == "!" else ()
    if token in ",;:()" or token in ("-", "–", "—"):
        return (_value(token, "mark", token),)
    if lower in grammar.MONTHS and token.istitle() and not (opens and lower in ("may", "jan", "mar", "jun")):
        return (_value(grammar.MONTHS[lower], "date", token),)
    # "US" and "IT" are not pronouns, nor is the "A" of "plan A" an article.
    if lower in grammar.SMALL_WORDS and not (token in ("US", "IT") or (token == "A" and not opens)):
        return (Word(SAME_WORDS.get(lower, lower), grammar.PERSONS.get(lower, lower), "small", token),)
    if lower.removesuffix("s") in grammar.WEEKDAYS:
        return (Word(lower, lower.removesuffix("s"), "day", token),)
    if value := _read_value(token, lower):
        return value
    if not _ORDINARY.fullmatch(token):
        bare = token.strip("`") or token
        return (Word(bare, bare.lower(), "code", bare),)
    if lower in grammar.SMALL_WORDS or (token[0].islower() and token != lower):
        return (Word(token, lower + "." * (lower in grammar.SMALL_WORDS), "name", token),)
    text = SAME_WORDS.get(lower, lower)
    named = token[0].isupper() and (not opens or token[1:] != lower[1:])
    return (Word(text, key_of(text), "name" if named else "plain", token),)


def _read_value(token: str, lower: str) -> Words:
    if lower in grammar.NUMBER_WORDS:
        return (_value(str(grammar.NUMBER_WORDS[lower]), "number", token),)
    if lower in grammar.ORDINALS and lower not in ("first", "second"):
        return (_value(f"{grammar.ORDINALS[lower]}{'rd' if lower == 'third' else 'th'}", "number", token),)
    tens, _, ones = lower.partition("-")
    if grammar.NUMBER_WORDS.get(tens, 0) >= 20 and ones in grammar.NUMBER_WORDS:
        return (_value(str(grammar.NUMBER_WORDS[tens] + grammar.NUMBER_WORDS[ones]), "number", token),)
    if lower in ("noon", "midday", "midnight"):
        return (_value("12:00am" if lower == "midnight" else "12:00pm", "time", token),)
    if (clock := _CLOCK.fullmatch(lower)) and (clock[2] or clock[3]):
        return (_value(f"{int(clock[1])}:{clock[2] or '00'}{clock[3] or ''}", "time", token),)
    if _DATE.fullmatch(lower):
        return (_value(lower, "date", token),)
    if re.fullmatch(r"v\d+(?:\.\d+)*", lower):
        return (_value(lower, "number", token),)
    if not (number := _NUMBER.fullmatch(token)):
        return ()
    currency, digits, suffix = number.groups()
    if suffix in ("st", "nd", "rd", "th"):
        return (_value(lower, "number", token),)
    units = [Word(unit, unit.lower(), "plain") for unit in (suffix, currency) if unit]
    return (_value(digits.replace(",", ""), "number", token), *units)


def _as_time(word: Word) -> str:
    """Hours and minutes, of "9" and "9.30" too, or nothing."""
    if word.kind == "number" and (hour := _HOUR.fullmatch(word.text)):
        return f"{hour[1]}:{hour[2] or '00'}"
    return word.text if word.kind == "time" else ""


def _append(words: list[Word], word: Word) -> None:
    """Add a word, joining it to those before it when together they are one value."""
    last = words[-1] if words else word._replace(kind="mark")
    written = f"{last.written} {word.written}"
    if word.text in ("am", "pm", "a.m", "p.m", "o'clock") and (time := _as_time(last)):
        half = "" if word.text == "o'clock" else word.text.replace(".", "")
        words[-1] = _value(time + half, "time", written)
    elif word.kind == "date" and word.text.isalpha():
        reach = 2 if last.text == "of" and len(words) > 1 else 1
        if words and (day := _DAY_OF_MONTH.fullmatch(words[-reach].text)):
            words[-reach:] = [_value(f"{day[1]} {word.text}", "date", f"{words[-reach].written} {word.written}")]
        else:
            words.append(word)
    elif last.kind == "date" and last.text.isalpha() and (day := _DAY_OF_MONTH.fullmatch(word.text)):
        words[-1] = _value(f"{day[1]} {last.text}", "date", written)
    elif last.kind == "date" and re.fullmatch(r"(?:19|20)\d\d", word.text):
        words[-1] = _value(f"{last.text} {word.text}", "date", written)
    elif last.kind == "number" and last.text.isdecimal() and word.text in grammar.MULTIPLIERS:
        words[-1] = _value(last.text + str(grammar.MULTIPLIERS[word.text])[1:], "number", written)
    elif last.kind == "number" and word.kind in ("plain", "name"):
        spelt = word.written or word.text
        unit = grammar.UNITS.get(spelt)
        # A short unit keeps its case.
        text = unit or (spelt if len(spelt) <= 4 and not spelt.islower() else word.text)
        words.append(Word(text, key_of(unit.lower()) if unit else word.key, "plain", word.written))
    else:
        words.append(word)
