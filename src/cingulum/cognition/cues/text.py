"""The user's own sentences in a message, and how patterns are matched against them."""

import re
from functools import cache

# People put their cues first or last. The middle of a long message is mostly pasted.
END_CHARACTERS = 600

_QUOTED = r"```.*?(?:```|\Z)|^[ \t]*>[^\n]*"


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE | re.DOTALL)


def either(*choices: str) -> str:
    return f"(?:{'|'.join(choices)})"


def plain(text: str) -> str:
    """The form that patterns are written for: lower case, no apostrophes ("dont", "thats"), and "u" spelt out."""
    bare = " ".join(re.sub(r"['’]", "", text.lower()).split())
    return re.sub(r"\b(?:u|ur)\b", lambda short: "yo" + short[0], bare)


def find(pattern: str, words: str) -> re.Match[str] | None:
    """Whole words only, in `plain` text."""
    return compiled(rf"(?<!\w)(?:{pattern})(?!\w)").search(words)


def sentences(text: str) -> list[str]:
    return [each for part in re.split(r"(?<=[.!?])\s+(?=\S)|\n+", text) if (each := part.strip(" \t-*•#"))]


def prose(text: str) -> str:
    """Without code blocks and quotations."""
    return (compiled(_QUOTED).sub("\n", text) if "```" in text or ">" in text else text).strip()


def is_long(said: str) -> bool:
    return len(said) > 2 * END_CHARACTERS


def ends(said: str) -> list[str]:
    """Every sentence, or those at the two ends of a long text."""
    return sentences(f"{said[:END_CHARACTERS]}\n{said[-END_CHARACTERS:]}" if is_long(said) else said)
