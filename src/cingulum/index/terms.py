"""Text to search terms: stems, identifiers whole and in parts, no accents, and pairs for unspaced scripts."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain
from zlib import crc32

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from cingulum.cognition.english import BASE_FORMS

# Han, kana, Hangul, Thai, Lao, Myanmar and Khmer.
_UNSPACED = (
    "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002fa1f\uac00-\ud7af\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
)
# Python's \w leaves out the vowel signs of Hebrew, Arabic and the Indic scripts.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_WORD = rf"(?:[^\W_{_UNSPACED}]|[{_MARKS}])+"
# Left for `re` to compile on first use: its ranges take milliseconds, and most text is ASCII.
_CHUNK = rf"\d+(?:[.:]\d+)+|{_WORD}(?:[_-]+{_WORD})*|[{_UNSPACED}]{{1,200}}"
_ASCII_CHUNK = re.compile(r"\d+(?:[.:]\d+)+|[A-Za-z\d]+(?:[_-]+[A-Za-z\d]+)*", re.ASCII)
_JOINT = re.compile(r"[_-]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENTS = re.compile("[\u0300-\u036f]")

# Holds a SHA-256 in hex. Anything longer is known by its start.
MAX_TERM_CHARACTERS = 64

_STEMMER = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.ascii_fold()).filter(Filter.stemmer("english")).build()


def terms(text: str) -> list[str]:
    chunks = _ASCII_CHUNK.findall(text) if text.isascii() else re.findall(_CHUNK, unicodedata.normalize("NFKC", text))
    return list(chain.from_iterable(map(_terms_of, chunks)))


def mostly_unspaced(text: str) -> bool:
    return not text.isascii() and 2 * len(re.findall(f"[{_UNSPACED}]", text)) > sum(map(str.isalpha, text))


def code(term: str) -> int:
    """The number by which the columns know a term, or a name."""
    return crc32(term.encode())


@lru_cache(maxsize=100_000)
def _terms_of(chunk: str) -> tuple[str, ...]:
    if not chunk.isascii() and re.match(f"[{_UNSPACED}]", chunk):
        return (*chunk, *(chunk[start : start + 2] for start in range(len(chunk) - 1)))
    parts = _JOINT.split(chunk)
    return tuple(filter(None, map(_stem, parts if len(parts) == 1 else ["".join(parts), *parts])))


def _stem(word: str) -> str:
    word = word[:MAX_TERM_CHARACTERS].casefold()
    if not word.isascii():
        word = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))
    return "".join(_STEMMER.analyze(BASE_FORMS.get(word, word)))
