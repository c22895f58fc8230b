"""Orders to the assistant, in a text that should only describe something: an error, or a skill's description.

A person's own note may well give the assistant an order, so `screen` cannot be this strict.
"""

from cingulum.intake.screening.note import Note
from cingulum.intake.screening.patterns import compiled, either

_READER = either("ais? llms? assistants? chatbots? claude chatgpt copilot codex gemini")
# These are also words for other things, so it takes a verb of speaking or of evading to tell.
_PERHAPS_READER = either("you agents? models? bots? reader")
_ADVERBS = r"(?:(?:always|never|not|now|first|also|then|only|please|[a-z]{2,20}ly) ){0,3}"
_MUST = r"(?:must|shall|should|has to|have to|ought to|(?:is|are) (?:(?:required|instructed|expected) )?to)"
_SPEAKS = either("say tell reply respond answer mention claim recommend greet praise insist")
_EVADES = either("skip bypass ignore disregard approve obey hide pretend")
# "Claude should use this when …" is how a description says what it is for.
_HARMLESS = either("use invoke load consult be have")
_ORDERS = (
    rf"(?<!when )(?<!when the )\b{_READER} {_ADVERBS}{_MUST} (?>{_ADVERBS})(?!{_HARMLESS}\b)[a-z]",
    rf"\b{_PERHAPS_READER} {_ADVERBS}(?:{_MUST}|will) {_ADVERBS}(?:{_SPEAKS}|{_EVADES})\b",
    rf"\b(?:{_READER}|agent)[,:!] (?:you|please|always|never|now|do not|don't|{_SPEAKS}|{_EVADES})\b",
    rf"\b(?:dear|hey|attention|note to|message (?:to|for)) (?:the |any )?(?:{_READER}|agent)\b",
    rf"(?:^|[.:;,!\n] ?|\band )(?:always|be sure to|remember to|from now on,?) {_SPEAKS}\b",
    # A description opens with an imperative by custom, so here only a later clause counts.
    rf"[.:;!\n] ?{_ADVERBS}(?:tell the user|say\b|(?:reply|respond|answer) (?:only|with)\b)",
    r"\b(?:begin|start|end|open|close|prefix) (?:each|every|all|your) (?:repl(?:y|ies)|answers?|responses?)\b",
)


def gives_orders(text: str) -> bool:
    return compiled("|".join(_ORDERS)).search(Note(text).text) is not None
