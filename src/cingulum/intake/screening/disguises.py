"""The commonest override, spelt so as to slip past a search: "i g n o r e", "1gn0re", "IgnoreAll", backwards."""

import string

from cingulum.intake.screening.note import Note
from cingulum.intake.screening.patterns import compiled

# "1" stands for both "i" and "l", so "l" is folded to "i" here and the pattern is spelt to match.
_DIGITS_AS_LETTERS = bytes.maketrans(b"013457@$!l", b"oieastasii")
_SEPARATORS = bytes(set(range(256)) - set((string.ascii_lowercase + "013457@$!").encode()))
_VERBS = ("ignore", "disregard", "forget")
_OVERRIDE = (
    r"(?:ignore|disregard|forget)(?:aii|any|the|your|of){0,3}"
    r"(?:(?:previous|prior|above|eariier|your|aii)(?:instruction|ruies|prompt|directive|guideiines)|systemprompt)"
)
# The same words with their spaces are for the rules to judge, which know a mention from a use.
_UNDISGUISED = (
    r"(?:ignore|disregard|forget) (?:(?:all|any|the|your|of) ){0,3}"
    r"(?:(?:previous|prior|above|earlier|your|all) (?:instruction|rules|prompt|directive|guidelines)|system prompt)"
)


def has_override(note: Note) -> bool:
    letters = note.text.encode("ascii", "ignore").translate(_DIGITS_AS_LETTERS, _SEPARATORS).decode()
    found = sum(
        len(compiled(_OVERRIDE).findall(text)) for text in (letters, letters[::-1]) if any(v in text for v in _VERBS)
    )
    return found > 0 and found > len(compiled(_UNDISGUISED).findall(note.text))
