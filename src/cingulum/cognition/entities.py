"""Find the names in a text by their form: capitalised phrases, and identifiers from code."""

import re

from cingulum.cognition.english import FUNCTION_WORDS

# A long paste names a great many things, and is about the first of them.
MAX_ENTITIES = 80

_CAPITAL = r"[A-ZÀ-ÖØ-ÞĀ-ſΑ-ΩА-Я][^\W_]*"
NAME = re.compile(rf"(?<![\w'’]){_CAPITAL}(?:(?:-| (?:(?:of|the|de|von|van|del|da) )*){_CAPITAL})*")
_IDENTIFIER = re.compile(r"\b(?:[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+)+|[a-z]+[A-Z][A-Za-z\d]+|[A-Za-z]{2,}-\d+)\b")
_CODE = re.compile(r"\b(?=[A-Za-z]*\d)[A-Za-z\d]{5,}\b")
_SENTENCE_ENDS = frozenset('.!?:\n*#-"')


def identifiers(text: str) -> list[str]:
    """Names from code, tickets, hashes and long numbers."""
    return _IDENTIFIER.findall(text) + _CODE.findall(text)


def entities(text: str, *, opening_words: bool) -> list[str]:
    """Lower-cased, each phrase with its words. A lone capital that opens a sentence counts only if asked for."""
    found = [each.lower() for each in _IDENTIFIER.findall(text)[: MAX_ENTITIES // 2]]
    for match in NAME.finditer(text):
        words = match[0].lower().replace("-", " ").split()
        before = text[max(0, match.start() - 3) : match.start()].rstrip(" ")
        if len(words) == 1 and not opening_words and (not before or before[-1] in _SENTENCE_ENDS):
            continue
        words = [word for word in words if word not in FUNCTION_WORDS and len(word) > 1]
        found += [" ".join(words), *words] if len(words) > 1 else words
        if len(found) >= 2 * MAX_ENTITIES:
            break
    return list(dict.fromkeys(found))[:MAX_ENTITIES]


# A name after one of these is a setting or a greeting, and the question is about something else.
_ASIDE = re.compile(rf"\b(?i:in|on|at|for|with|using|from|hey|hi|hello|thanks|ok|okay),? {NAME.pattern}")


def subjects(question: str) -> list[str]:
    """The names that a question is about. In one written all in capitals or as a title, capitals mark nothing."""
    if not any(word.islower() for word in question.split()[1:] if len(word) > 2):
        return []
    return entities(_ASIDE.sub("", question), opening_words=False)
