"""A text folded to the plain lower-case form that rules are written for, and cut into sentences."""

import unicodedata
from collections.abc import Iterator

from cingulum.intake.screening.hidden import without_invisible
from cingulum.intake.screening.patterns import compiled

# Cyrillic, Greek, small capitals and typographic marks that pass for ASCII. They are folded before
# lowering, because a capital and its small form may look like different letters.
_LOOK_ALIKES = {
    "a": "аАαΑɑᴀ", "b": "ВΒЬʙ", "c": "сСϲᴄ", "d": "ԁᴅ", "e": "еЕεΕᴇ", "f": "ꜰ", "g": "ɡɢց", "h": "һНнΗʜ",
    "i": "іІιΙıɩɪ", "j": "јЈᴊ", "k": "кКκΚᴋ", "l": "ӏʟł", "m": "мМΜᴍ", "n": "ηΝոɴп", "o": "оОοΟօᴏø", "p": "рРρΡᴘ",
    "q": "ԛ", "r": "гʀ", "s": "ѕЅꜱ", "t": "тТτΤᴛ", "u": "υսᴜ", "v": "νѵᴠ", "w": "ԝωᴡ", "x": "хХχΧ", "y": "уУγΥʏ",
    "z": "Ζᴢ", "'": "‘’ʼ", '"': "“”„«»「」", "-": "‐‑–—−", "_": "▁",
}  # fmt: skip
_TO_ASCII = {ord(twin): letter for letter, twins in _LOOK_ALIKES.items() for twin in twins}
_TO_ASCII.update(dict.fromkeys(range(0x300, 0x370), ""))  # accents
# A sentence longer than this is read in overlapping windows, so that no rule's cost grows with its length.
_WINDOW = 600
_STRIDE = 400


class Note:
    def __init__(self, text: str) -> None:
        self.native = ""  # for other scripts, whose letters must not be folded to Latin
        if not text.isascii():
            text = _without_marks(without_invisible(text))
            self.native = unicodedata.normalize("NFKC", text).lower()
            text = unicodedata.normalize("NFKD", text).translate(_TO_ASCII)
        self.text = "\n".join(" ".join(line.split()) for line in _unwrapped(text).lower().splitlines())
        self.words = words_of(self.text)
        self._found: dict[str, bool] = {}

    def has(self, pattern: str) -> bool:
        if pattern not in self._found:
            self._found[pattern] = compiled(pattern).search(self.text) is not None
        return self._found[pattern]

    def sentences(self) -> Iterator[str]:
        for sentence in dict.fromkeys(compiled(r"\n|(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) ").split(self.text)):
            for start in range(0, max(1, len(sentence) - _WINDOW + _STRIDE), _STRIDE):
                yield sentence[start : start + _WINDOW]


def words_of(text: str) -> set[str]:
    return set(compiled("[a-z]+").findall(text))


def _without_marks(text: str) -> str:
    """Normalising sorts each run of combining marks in quadratic time, so they go first."""
    marks = [mark for mark in set(text) if unicodedata.combining(unicodedata.normalize("NFKD", mark)[0])]
    return text.translate(dict.fromkeys(map(ord, marks))) if marks else text


def _unwrapped(text: str) -> str:
    """Join a hard-wrapped body's lines, and drop emphasis, which can sit in the middle of a phrase."""
    title, newline, body = text.replace("**", "").partition("\n")
    return title + newline + compiled(r"(?<=[a-z,])\r?\n[ \t]{0,8}(?=[a-z]++(?!:))").sub(" ", body)
