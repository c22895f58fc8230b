"""Thanks, greetings and bare acknowledgements."""

import re

from cingulum.cognition.cues.text import END_CHARACTERS, compiled, either, plain

THANKS = either(
    r"(?:many )?thanks?(?: you)?|thx|ty|tysm|cheers|ta|much obliged|(?:i |much )?appreciated?(?: it| that)?",
    r"(?:so |very )?much|a (?:lot|ton|bunch|million)|heaps|kindly|again|anyway|for (?:that|(?:the|your) help)",
)
GREETING = either(
    r"hi|hiya|hello|hey|yo|howdy|sup|there|morning|afternoon|evening|(?:good)?night|how are you|hows it going",
    r"(?:good)?bye|see (?:you|ya)(?: tomorrow)?|later|talk soon|take care|you too|thats all|brb|one (?:sec|moment)",
    r"have a (?:good|nice|great) (?:one|day|evening|night|weekend)|mate|man|claude",
)
ACKNOWLEDGEMENT = either(
    r"(?:makes|sounds) (?:sense|good)|good to know|fair enough|sure(?: thing)?|roger(?: that)?|got (?:it|you)|gotcha",
    r"ok(?:ay)?|k+|yes|yep|yeah|yup|cool|nice|great|good|fine|awesome|alrighty?|right|i see|noted|understood|will do",
    r"lol|haha|m?hm+|ah+|oh+|np|no (?:problem|worries)|please|go (?:on|ahead)|continue|proceed|then|all(?! good)",
)


def is_all(message: str) -> bool:
    if len(message) >= END_CHARACTERS:
        return False
    words = " ".join(re.findall(r"\w+", plain(message)))
    return not compiled(rf"\b{either(GREETING, THANKS, ACKNOWLEDGEMENT)}\b").sub("", words).strip()
