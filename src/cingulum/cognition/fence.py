"""The fence round whatever the brain puts into a prompt: stored text cannot close it, and capture leaves it out."""

import re

OPEN, CLOSE = "<cingulum>", "</cingulum>"

_FENCED = re.compile(rf"{OPEN}(?:(?!{OPEN}).)*?{CLOSE}", re.DOTALL)
# Anything that a model or a client could take for a tag or a template's marker.
_TAG = re.compile(r"[<＜﹤](?=\s*[/／|!]|[^\W\d]|\s+cingulum)", re.IGNORECASE)


def fenced(text: str) -> str:
    return f"{OPEN}\n{_TAG.sub('‹', text)}\n{CLOSE}"


def without_fenced(text: str) -> str:
    return _FENCED.sub("", text).strip() if CLOSE in text else text
