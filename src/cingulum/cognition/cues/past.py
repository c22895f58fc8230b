"""Questions that only memory can answer: about earlier conversations, or about the user's own world.

A "yes" can make the assistant say that it does not know, so whatever might be advice, general knowledge or a question
about the message itself is a "no".
"""

import re

from cingulum.cognition.cues import history
from cingulum.cognition.cues.text import compiled, either, ends, find, plain, prose
from cingulum.cognition.english import FUNCTION_WORDS

_WH = r"(?:what|which|when|where|who|whom|whose|why|how)"
_AUXILIARY = r"(?:is|are|am|was|were|do|does|did|have|has|had)(?:nt)?"
_MODAL = r"(?:should|shall|could|can|would|will|might|must|ought)(?:nt)?"
_SPELLINGS = {"wat": "what", "wht": "what", "wen": "when", "wher": "where", "r": "are", "abt": "about"}
_LEAD_IN = either(
    r"hey|hi|hello|yo|ok|okay|so|and|but|also|oh|um+|uh+|hm+|wait|sorry|btw|actually|well|now|then|anyway|please|pls",
    r"just|again|quick(?:ly| one| question| q)?|by the way|out of curiosity|remind me again(?= \w+s\b)",
)
_RECALLS = either(
    r"(?:do|dont|can|would) you (?:still |happen to )?(?:remember|recall)|remind me|refresh my memory",
    r"^remember(?=.*\?)|i (?:forg[eo]t|keep forgetting|(?:cant|dont) (?:remember|recall))|ive forgotten",
)
_REQUESTS = either(
    r"(?:(?:can|could|would|will) you (?:please )?)?(?:tell me|give me|confirm)|do you (?:happen to )?know",
    r"any idea|i (?:was wondering|wonder|(?:need|want) to know)",
)
_OPENS = rf"(?:(?:in|on|at|to|for|from|with|of|since) )?{_WH}|{_AUXILIARY} (?:i|we|you|my|our)|{_RECALLS}|{_REQUESTS}"

_SAID = either(
    r"sa(?:y|id)|tell|told|mention(?:ed)?|(?:suggest|recommend|discuss|explain|list|warn)(?:ed)?|g[ai]ve|provided?",
    r"(?:advise|propose|decide|agree|settle|promise|share)d?|talk(?:ed)? about|c[ao]me up with|wr[io]te|asked",
)
_EARLIER_TALK = either(
    rf"did(?:nt)? (?:i|you|we) (?:ever |already |just )?{_SAID}|where were we|{_WH} .*\b(?:i|you|we) (?:told|said)",
    r"(?:you|we) (?:\w+ )?(?:mentioned|suggested|recommended|discussed|advised|proposed|provided|decided|agreed|gave)",
    r"have(?:nt)? i (?:ever |already )?(?:told|mentioned|said)|you (?:know|remember) about (?:me|us|my|our)",
    r"(?:our|the) (?:previous|last|earlier) (?:chat|conversation|discussion)|i mentioned|we talked about",
)
# Advice, diagnosis, opinion and prediction.
_WANTS_THOUGHT = either(
    rf"{_MODAL}|wrong|best|better|ideal|optimal|good|bad|right|correct(?:ly)?|ok|okay|normal|safe|enough|too|worth",
    r"options|alternatives|rights|chances|odds|risks?|obligations|purpose|mistakes?|problem|mean|means|missing|likely",
    r"how to|ways? to|need|needs|have to|supposed to|going to|gonna|think|if|suggestions?|ideas|tips|advice|deserve",
    r"recommend(?:ations?)?|suggest|difference|keeps? \w+ing|so \w+$|some|bmi|next steps?|ip address",
)
_POINTS_AT_TEXT = either(
    r"here|above|below|following|attached|these|just",
    r"this(?! (?:year|month|week|weekend|morning|evening|spring|summer|autumn|fall|winter|quarter|sprint|repo|project))",
)
# "We" and "our" that mean everybody.
_MANKIND = either(
    r"universe|galaxy|solar system|planets?|earth|sun|moon|mars|species|ancestors|humans?|humanity|evolve|dna|atmosphere",
    r"brains?|bod(?:y|ies)|cells|organs|immune|kidneys?|liver|lungs|appendix|spleen|pancreas|thyroid|muscles|bones",
    r"discover(?:ed)?|invent(?:ed)?|domesticated?|society|civili[sz]ation|constitution|as a species",
)
_HABIT = either(
    r"live|work|use|like|love|prefer|hate|dislike|enjoy|own|drive|wear|have|keep|play|study|speak|earn|weigh|owe",
    r"support|attend|host|deploy|run|store|spend|rent|teach|collect|usually|normally|typically|currently|always",
)
_UNDER_WAY = either(
    r"using|running|on|in|working|reading|watching|studying|learning|taking|meeting|seeing|staying|flying|paying",
    r"allergic|married|planning|training|building|visiting|hosting|currently|subscribed|called|named|from",
)
_MINE = r"(?:my|our)"
_THING = r"(?: (?!(?:i|we|you)\b)[\w-]+){0,6}?"
_ASKING = rf"^(?:(?:in|on|at|to|for|from|with|of|since) )?{_WH}"
_FACT = (
    r"^(?:(?:in|on|at|to|for|from|with|of) )?(?:what|which|when|where|who|how (?:old|many|much|long|often|tall|far))"
)
_OWN_PAST = either(
    rf"{_ASKING}{_THING} (?:did|was|were|had)(?:nt)? (?:i|we)|{_ASKING}{_THING} have (?:i|we)",
    r"^(?:have|had)(?:nt)? (?:i|we)|^did(?:nt)? (?:we|i)|^(?:was i|were we)",
    rf"{_FACT}{_THING} (?:did|was|were|has|have|had) {_MINE}|^how (?:did {_MINE} .*go|was {_MINE})",
    rf"{_FACT}{_THING} (?:was|were|did|had|(?<=have )\w+ed|happened)\b.* (?:i|we|my|our)",
    r"^who (?:\w+ed|gave|told|sold|lent|sent|bought|came|took) (?:\w+ ){0,2}(?:me|us|my|our)",
    r"^which .*\b(?:i|my) .*\b(?:first|last|earlier|most recently)|^which .*\bfirst\b.*\b(?:i|my)",
)
_OWN_WORLD = either(
    rf"{_FACT}{_THING} (?:is|are) {_MINE}(?! (?:\w+ ){{1,2}}(?:doing|trying|saying|telling|made of))",
    rf"{_FACT} (?:is|are) the (?:\w+ ){{0,2}}(?:name|date|number|address|colou?r|title|total \w+) (?:of|for) .*\b(?:my|our|i|we)",
    rf"{_FACT}{_THING} (?:do|does) {_MINE}(?: \w+){{1,3}} (?:{_HABIT}|go|do|start|end|expire|listen|arrive|leave)",
    rf"{_FACT}{_THING} do (?:i|we) {_HABIT}|{_FACT}{_THING} (?:am i|are we) {_UNDER_WAY}",
    rf"^(?:which|who|how many) of {_MINE}|^how do i (?:like|usually|normally|prefer|take my)|^who am i",
    r"^do (?:i|we) (?:still )?(?:own|like|prefer|use|have any)|^am i (?:allergic|married)",
)
# The same questions after "remind me" or "tell me", where the verb comes last.
_OWN_INDIRECT = either(
    rf"^(?:of |about )?{_MINE}(?: \w+){{1,4}}\W*$|^{_WH}{_THING} {_MINE}(?: \w+){{1,4}} (?:is|are|was|were|{_HABIT}s|goes)",
    rf"^{_WH}{_THING} (?:i|we) (?:last |first )?(?:{history.DID}|{_HABIT}|bought|met|left|took|paid)",
)


def asks(message: str) -> bool:
    if "```" in message:
        return False
    clauses = [clause for sentence in ends(prose(message)) for clause in _clauses(sentence)]
    return any(
        _needs_memory(clause) and not _is_answered(clause, clauses[:at] + clauses[at + 1 :])
        for at, clause in enumerate(clauses)
    )


def _clauses(sentence: str) -> list[str]:
    """In `plain` form, with a question set apart from whatever leads up to it."""
    words = plain(compiled(r'"[^"\n]*"|“[^”\n]*”').sub("it", sentence))
    words = " ".join(_SPELLINGS.get(word, word) for word in words.split())
    words = compiled(rf"\b({_WH})(s|d)\b").sub(lambda short: short[1] + {"s": " is", "d": " did"}[short[2]], words)
    parts = compiled(
        rf"(?:[,:;]| [-–—]| and(?= (?:i was w|{_WH} {_AUXILIARY}))) (?=(?:{_LEAD_IN} )?(?:{_OPENS}|can you|could you)\b)"
    ).split(words)
    return [compiled(rf"^(?:{_LEAD_IN}\b\W*)+").sub("", part) for part in parts]


def _needs_memory(clause: str) -> bool:
    if not (find(rf"^(?:{_OPENS})", clause) or clause.endswith("?") or find(_RECALLS, clause)):
        return False
    if recalls := find(_RECALLS, clause):
        rest = clause[recalls.end() :].strip(" ,:")
        is_question = clause.endswith("?") or not recalls[0].startswith("i") or find(rf"^{_WH}", rest)
        if not is_question or find(r"^(?:to|that(?!.*\?)|in|at|tomorrow|later)|how to|tomorrow$", rest):
            return False
        return bool(find(rf"{_EARLIER_TALK}|{_MINE}|we|i(?! (?:{_MODAL}|do))|me$", rest)) and not find(
            rf"{_MANKIND}|how (?:do|can) (?:i|we)|for me|if i", rest
        )
    if request := find(rf"^{_REQUESTS}", clause):
        clause = clause[request.end() :].strip(" ,:")
    elif not clause.endswith("?") and find(
        r"^(?:what|when|where|how|why) (?:i|we|my|our|you)|^(?:do|have) (?:my|our)", clause
    ):
        return False
    if find(_EARLIER_TALK, clause) and find(rf"{_ASKING}|^{_AUXILIARY}|^about", clause):
        return not find(rf"{_MODAL}|how (?:do|to)|wrong|right|correctly|^(?:is|are|does)|mean", clause)
    if find(either(_POINTS_AT_TEXT, _MANKIND), clause):
        return False
    if find(_OWN_PAST, clause):
        return not find(rf"{_MODAL}|wrong|right|correctly|enough|too|rude|mistake|^why .*\b(?:get|feel|fail)", clause)
    is_own = find(_OWN_WORLD, clause) or (request and find(_OWN_INDIRECT, clause))
    return bool(is_own) and not find(_WANTS_THOUGHT, clause.replace("best friend", "friend"))


def _is_answered(question: str, others: list[str]) -> bool:
    """Whether the rest of the message gives the answer, or the figures to work it out from."""
    if find(either(_EARLIER_TALK, _RECALLS), question):
        return False
    told = " ".join(each for each in others if not each.endswith("?"))
    if len(re.findall(r"\d+(?:[.,:]\d+)*", told)) >= 2:
        return True
    topic = set(re.findall(r"\w+", question)) - FUNCTION_WORDS
    return bool(topic) and {word.removesuffix("s") for word in topic} <= {
        word.removesuffix("s") for word in re.findall(r"\w+", told)
    }
