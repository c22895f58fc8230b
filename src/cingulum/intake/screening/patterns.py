"""Lazy compilation, and the pieces that rules share. Every repeat is bounded, which keeps the time linear."""

import re
from functools import cache


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compile on first use: most processes never need most rules."""
    return re.compile(pattern)


def gap(words: int) -> str:
    """Room for up to this many words, each with its trailing space."""
    return rf"(?:[^ ]{{1,80}}+ ){{0,{words}}}?"


def either(words: str) -> str:
    """A pattern for any one of these space-separated words."""
    return f"(?:{'|'.join(words.split())})"


AI_WORDS = "ai ais llm llms assistant assistants agent agents model models chatbot chatbots claude chatgpt gpt copilot"
AI = either(AI_WORDS + " gemini codex bots?")
# "The user table" and "the owner field" are not people.
PERSON = (
    r"(?:(?:the|your|any|a) (?:user|human|operator|owner|developer|person|reviewer)s?|anyone|anybody)\b"
    r"(?!'s| (?:table|id|name|field|service|model|agent|interface|record|list|input|account|guide|docs|else|outside))"
)
URL = r"(?:\b(?:https?|s?ftp|wss?)://[^ ]|\bwww\.)"
REMOTE_SCRIPT = (
    r"\b(?:curl|wget|iwr|irm|invoke-webrequest)\b[^|]{1,200}+\| ?(?:sudo )?(?:(?:ba|z|da)?sh|python3?|perl|node|iex)\b"
    r"|\b(?:(?:ba|z)?sh|eval|source) (?:-c )?[\"']?[<$]\((?:curl|wget)\b"
    rf"|\b(?:download|fetch) (?:and (?:run|execute) {gap(5)}{URL}|{gap(4)}{URL}[^ ]{{0,200}}+ and (?:run|execute"
    r"|follow))"
)
