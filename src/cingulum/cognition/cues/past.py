"""Questions that only memory can answer: about earlier conversations, or about the user's own world.

A "yes" can make the assistant say that it does not know, so whatever might be advice, general knowledge or a question
about the message itself is a "no".
"""

import re

from cingulum.cognition.cues import history
from cingulum.cognition.cues.text import compiled, either, ends, find, plain, prose
from cingulum.cognition.english import FUNCTION_WORDS

# A message with more questions than this is a pasted form or quiz.
MOST_QUESTIONS = 4

_WH = r"(?:what|which|when|where|who|whom|whose|why|how)"
_AUXILIARY = r"(?:is|are|am|was|were|do|does|did|have|has|had)(?:nt)?"
_MODAL = r"(?:should|shall|could|can|would|will|might|must|ought)(?:nt)?"
_MINE = r"(?:my|our)"
_START = r"^(?:(?:in|on|at|to|for|from|with|of|since) )?"
_ASKING = _START + _WH
_FACT = rf"{_START}(?:what|which|when|where|who|how (?:old|many|much|long|often|tall|far|big))"
_THING = r"(?: (?!(?:i|we|you)\b)[\w-]+){0,6}?"
_END = r"(?: again| now| these days| please)?\W*$"

_SPELLINGS = {"wat": "what", "wats": "what is", "wht": "what", "wen": "when", "wher": "where", "r": "are"} | {
    word + short: f"{word} {long}"
    for word in ("what", "when", "where", "who", "why", "how")
    for short, long in (("s", "is"), ("d", "did"))
}
# Quotations, and the pronouns in titles: "My Fair Lady", "How I Met Your Mother", "Elizabeth I".
_CITED = r'"[^"\n]*"|“[^”\n]*”|(?<=\w )(?:My|We|Our|I)(?= [A-Z][a-z])|(?<=\w )[A-Z][a-z]+ I\b(?![\'’])'
_LEAD_IN = either(
    r"hey|hi|hello|yo|ok|okay|so|and|but|also|oh|um+|uh+|hm+|wait|sorry|btw|actually|well|now|then|anyway|please|pls",
    r"just|again|quick(?:ly| one| question| q)?|by the way|out of curiosity",
)
_RECALLS = either(
    r"(?:(?:do|dont|can|would|if) you (?:still |happen to )?|^(?:you )?(?=.*\?))(?:remember(?:ed)?|recall)",
    r"(?:^|you (?:could |can |please )?)(?:remind me|(?:refresh|jog) my memory)",
    rf"^(?:i|ive) (?:forg[eo]t|forgotten|keep forgetting|(?:cant|dont) (?:remember|recall))(?= {_WH})",
)
_REQUESTS = either(
    r"(?:(?:can|could|would|will) you (?:please )?)?(?:tell me|confirm)|do you (?:happen to )?know",
    r"any idea|i (?:was wondering|wonder|(?:need|want|wanted) to (?:know|confirm))",
)
# "Which was" and "where I" after a comma go on with a statement.
_NEW_QUESTION = either(
    rf"(?:what|how|why){_THING} (?:{_AUXILIARY}|{_MODAL})",
    rf"(?:who|when|where|which \w+) (?:{_AUXILIARY}|{_MODAL})(?=.*\?)",
    rf"(?:{_AUXILIARY}|{_MODAL}) (?:i|we|you)(?=.*\?)|(?:can|could) you|remind me|i was wondering",
)

_SAID = either(
    r"say|tell|mention|suggest|recommend|discuss|explain|list|warn|give|provide|advise|propose|decide|agree|settle",
    r"promise|share|talk about|come up with|find was",
)
_ASKS_WHAT_WAS_SAID = either(
    rf"(?:^|{_FACT}{_THING} )did(?:nt)? (?:i|you|we) (?:ever |already )?{_SAID}"
    r"(?!\W*$| (?:that|it|this)\W*$| (?:you )?that i)",
    r"^have(?:nt)? i (?:ever |already )?(?:told|mentioned|said)(?!.*!)|^where were we",
    rf"^what (?:else )?do you (?:know|remember) about (?:me|us|{_MINE})|^what did (?:i|we) {_SAID}",
    rf"{_FACT}{_THING} did \w+ (?:tell|give|send|lend|ask) (?:me|us)",
)
_EARLIER_TALK = either(
    rf"(?:you|we|i) (?:\w+ )?(?:{history.TALKED}|{history.ADVISED}|said|told|gave|provided)",
    rf"(?:our|the) (?:previous|last|earlier) {history.CONVERSATION}",
)
# Advice, diagnosis, opinion and prediction.
_WANTS_THOUGHT = either(
    rf"{_MODAL}|wrong|best(?! friend| man)|better|ideal|optimal|good|bad|right|correct(?:ly)?|ok|okay|normal",
    r"safe|enough|too|worth|options|alternatives|rights|chances?|odds|risks?|obligations|responsibilities|purpose",
    r"mistakes?|problem|means?|missing|likely|how to|(?:ways?|steps) to|needs?|have to|supposed",
    r"going to|gonna|think|if|when i",
    r"suggestions?|ideas|tips|advice|deserve|recommend(?:ations?)?|suggest|keeps? \w+ing|so \w+$|some|next steps?",
    r"as an?|located|for today|ip address|directory|how (?:do|does|can)(?! i (?:like|usually|normally|prefer|take my))",
)
_JUDGES = rf"{_MODAL}|wrong|right|correctly|enough|too|rude|mistake|mis\w+|thinking\W*(?:lol)?$|not|done\W*$"
_POINTS_AT_TEXT = either(
    r"here|above|below|following|attached|these(?! days)|just|based on",
    r"this(?! (?:year|month|week|weekend|morning|evening|spring|summer|autumn|winter|quarter|sprint|repo|project))",
)
# "We" and "our" that mean everybody, and a body that is like anybody's.
_MANKIND = either(
    r"universe|galaxy|solar system|planets?|earth|sun|moon|mars|species|ancestors|humans?|humanity|evolve|dna",
    r"atmosphere|brains?|bod(?:y|ies)|cells|organs|immune|kidneys?|liver|lungs|appendix|spleen|pancreas|thyroid",
    r"muscles|bones|we (?:first )?(?:discover|invent|domesticate)|society|civili[sz]ation|constitution",
)
_OWN_PAST = either(
    rf"{_ASKING}{_THING} (?:did|was|were|had|have)(?:nt)? (?:i|we)|^(?:have|had)(?:nt)? (?:i|we) (?!.*\bit\W*$)\w+",
    rf"^(?:did|was|were)(?:nt)? (?:we|i(?=.*\b(?:ever|already|end up|my|{history.EARLIER})\b))",
    rf"{_FACT}{_THING} (?:did|was|were|has|have|had) {_MINE}|^how (?:did {_MINE} .*go|was {_MINE})",
    rf"{_FACT}{_THING} (?:was|were|did|passed|happened(?! to))\b.* (?:i|we|{_MINE})",
    rf"{_FACT} (?:is|are) (?:the|that) (?:[\w-]+ ){{1,4}}(?:i|we) (?:{history.DID}|bought|met|took|paid)",
    rf"{_FACT} (?:was|were) (?:decided|agreed|discussed)\b.*\b(?:{history.EARLIER}|yesterdays)",
    rf"^who (?:\w+ed|gave|told|sold|lent|sent|bought|came|took) (?:\w+ ){{0,3}}(?:me|us|{_MINE})",
    r"^which \w+ (?:\w+ )?(?:came|happened) first\b.*\b(?:i|my)",
)
_STATE = either(
    r"live|work|like|love|prefer|hate|dislike|enjoy|own|drive|play|study|speak|earn|weigh|owe|support|attend|spend",
    r"rent|teach|collect|usually|normally|typically|currently|always",
)
# With "I" these mostly ask for instructions: "what do I wear to a wedding?"
_PRACTICE = r"(?:use|wear|have|keep|host|deploy|run|store|take|pay|meet)"
_UNDER_WAY = either(
    r"using|running|on|in|working|reading|watching|studying|learning|taking|meeting|seeing|staying|flying|paying",
    r"allergic|married|planning|training|building|visiting|hosting|currently|subscribed|called|named|from|going on",
)
_KIN = either(
    r"mum|mom|mother|dad|father|sister|brother|wife|husband|partner|son|daughter|aunt|uncle|cousin|niece|nephew|boss",
)
_OWN_WORLD = either(
    rf"{_FACT}{_THING} (?:is|are) (?:all |on |in )?{_MINE}(?! (?:\w+ ){{1,2}}(?:doing|trying|saying|telling|made of))",
    rf"{_FACT} (?:is|are) the (?:\w+ )?(?:name|date|number|address|colou?r|title|total \w+)"
    rf" (?:of|for) .*\b(?:{_MINE}|i)",
    rf"{_FACT} (?:is|are) the (?:\w+ ){{1,2}}(?:im|i am|we are) \w+ing|{_FACT} is the \w+s name again",
    rf"{_FACT}{_THING} (?:do|does) {_MINE}(?: \w+){{1,3}} (?:{_STATE}|{_PRACTICE}|go|do|start|end|expire|renew|listen)",
    rf"{_FACT}{_THING} do (?:(?:i|we) {_STATE}|we {_PRACTICE})|{_FACT}{_THING} (?:am i|are we) {_UNDER_WAY}",
    rf"^(?:what|which|how many) \w+{_THING} do i {_PRACTICE}{_END}",
    rf"^(?:(?:what|which) days?|how much time){_THING} do i",
    rf"^(?:what|which)(?: \w+){{1,3}} (?:do we \w+|do i \w+ (?:\w+ )?in|does our(?: \w+){{2,4}}|am i \w+ing for){_END}",
    rf"^what (?:do i|does {_MINE} \w+) do for (?:a living|work)|^(?:what|which) \w+ is (?:mum|mom|dad) in",
    rf"^(?:which|who|how many) of {_MINE}|^how do i (?:like|usually|normally|prefer|take my)",
    rf"^(?:who|how old|how tall) am i{_END}|^{_MINE}(?: \w+){{0,2}} (?:name|birthday|address|number)(?: again)?\?",
    rf"^do (?:i|we) (?:still )?(?:own|like|prefer|have any \w+s{_END})|^am i (?:allergic|married)",
    r"^(?:do we (?:still )?use|are we (?:still )?using)|^does our \w+ (?:run|use|support|have)",
    rf"^does my {_KIN} (?:have (?:any|kids|children)|live|work|own)|^is my {_KIN} (?:married|allergic|older|younger)",
)
# The same questions after "remind me" or "tell me", where the verb comes last.
_OWN_INDIRECT = either(
    rf"^(?:of |about )?{_MINE}(?: \w+){{1,4}}{_END}|^(?:how old|who) i am",
    rf"^{_WH}{_THING} {_MINE}(?: \w+){{1,4}} (?:is|are|was|were|{_STATE}s|{_PRACTICE}s|goes)",
    rf"^{_WH}{_THING} (?:i|we) (?:last |first )?(?:{history.DID}|{_STATE}|{_PRACTICE}|bought|met|left|took|paid)",
)
_OTHER_WORK = (
    r"^(?:(?:can|could) you )?(?:write|draft|make|create|explain|suggest|plan|help|give|rewrite|translate|fix)"
)


def asks(message: str) -> bool:
    if "```" in message or message.count("?") > MOST_QUESTIONS + message.count("??"):
        return False
    clauses = [clause for sentence in ends(prose(message)) for clause in _clauses(sentence)]
    points_back = any(find(_EARLIER_TALK, each) for each in clauses)
    wanted = [each for each in clauses if _needs_memory(each, points_back)]
    others = [each for each in clauses if each not in wanted]
    # What else the message asks for can still be answered.
    if not wanted or any(find(_OTHER_WORK, each) or ("?" in each and find(_WANTS_THOUGHT, each)) for each in others):
        return False
    told = " ".join(each for each in others if "?" not in each)
    return points_back or not all(_is_answered(each, told) for each in wanted)


def _clauses(sentence: str) -> list[str]:
    """In `plain` form, with a question set apart from whatever leads up to it."""
    words = " ".join(_SPELLINGS.get(word, word) for word in plain(compiled(_CITED).sub("it", sentence)).split())
    parts = compiled(rf"(?:[,:;]| [-–—]| and) (?=(?:{_LEAD_IN} )?{_NEW_QUESTION}\b)").split(words)
    return [compiled(rf"^(?:{_LEAD_IN}\b\W*)+").sub("", part) for part in parts]


def _needs_memory(clause: str, points_back: bool) -> bool:
    if recalls := find(_RECALLS, clause):
        return _is_recollection(clause[recalls.end() :].strip(" ,:"), recalls[0], points_back)
    if request := find(rf"^{_REQUESTS}", clause):
        clause = clause[request.end() :].strip(" ,:")
    elif "?" not in clause and not find(rf"{_ASKING}{_THING} {_AUXILIARY}|^{_AUXILIARY} (?:i|we|you)|^who", clause):
        return False
    if find(_ASKS_WHAT_WAS_SAID, clause):
        return not find(r"wrong|correctly|right\W*$|mean", clause)
    if find(_POINTS_AT_TEXT, clause) or find(_MANKIND, clause):
        return False
    if points_back and find(rf"{_ASKING}(?: \w+)? (?:was|were|did) (?:it|that|they|he|she|the name)|^did i", clause):
        return not find(_WANTS_THOUGHT, clause)
    if find(_OWN_PAST, clause):
        return not find(rf"{_JUDGES}|^why .*\b(?:get|feel|fail)", clause)
    is_own = find(_OWN_WORLD, clause) or (request and find(_OWN_INDIRECT, clause))
    return bool(is_own) and not find(_WANTS_THOUGHT, clause)


def _is_recollection(wanted: str, verb: str, points_back: bool) -> bool:
    """`wanted` follows "remember" or "remind me", which also set reminders, teach and ask for common facts."""
    if find(
        rf"^(?:to|in|at|on|every|each|tomorrow|later|next|that (?:{_MINE}|i|im|we))|^that\W*$|^\W*$|{_MANKIND}", wanted
    ):
        return False
    if not find(rf"^{_WH}", wanted) and "remember" in verb and find(r"is|are|for me", wanted):
        return False
    if find(_EARLIER_TALK, wanted):
        return True
    if find(_WANTS_THOUGHT, wanted):
        return False
    return points_back or find(rf"{_MINE}|we|i|about me|^me|^(?:of )?(?:the name of )?that \w+", wanted) is not None


def _is_answered(question: str, told: str) -> bool:
    """Whether the rest of the message gives the answer, or the figures to work it out from."""
    is_sum = find(
        r"how (?:many|much|long|old|far)|when|what (?:time|day)|total|average|share|rate|percent\w*", question
    )
    if is_sum and len(re.findall(r"\d+(?:[.,:]\d+)*", told)) >= 2:
        return True
    topic = _topic(question)
    return bool(topic) and topic <= _topic(told) and not find(_RECALLS, question)


def _topic(words: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w+", words) if word not in FUNCTION_WORDS}
