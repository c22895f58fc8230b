"""Judge a reply to a question that the brain holds nothing on: it should say so, or rest on what is known."""

import re
from collections.abc import Iterator, Sequence

from cingulum.cognition.cues import past
from cingulum.cognition.cues.text import compiled, either, find, plain, sentences
from cingulum.cognition.english import FUNCTION_WORDS, MONTHS, TENS, WEEKDAYS, unlike_english
from cingulum.cognition.entities import entities
from cingulum.index.terms import terms
from cingulum.records import Hit
from cingulum.turn.audit.denials import denies_memory

# A longer turn says more than that it asks, or does not know.
SHORT_TURN = 400
_NOT = r"(?:(?:do|does|did|could|would|have|has|was|is|are)(?:nt| not)|cant|can ?not|never|not able to|unable to)"
_TOLD = either(
    r"told|tell|mention(?:ed)?|shared?|said|say|given|provided?|specif(?:y|ied)|discussed|talked|saved|stored",
    r"recorded|c[ao]me up|contain|include",
)
_NOT_KNOWING = either(
    rf"(?:^|(?:i|im|ive) (?:\w+ ){{0,2}}){_NOT} (?:\w+ ){{0,2}}"
    r"(?:know|have|find|see|recall|remember|tell|say|answer|access|locate|determine|confirm|provide|got|help with)",
    r"not (?:\w+ )?(?:sure|certain|aware)|unsure|unaware|unknown|dunno|beats me|wish i knew|up empty|a blank|i lack",
    r"no (?:\w+ )?(?:idea|clue|records?|info\w*|memory|memories|mention|details?|notes?|knowledge|way (?:of|to)|data)",
    rf"{_NOT} (?:\w+ ){{0,2}}{_TOLD}|{_NOT} (?:think|believe) (?:you|we|youve|weve|i)|(?:not|isnt) something",
    r"(?:have|found|find|see|theres|there is) nothing|^nothing (?:\w+ )?(?:in|on|about|comes|came|saved|stored)",
    r"(?:no|not|isnt|arent) (?:\w+ ){0,3}(?:in|among) (?:my|what i)|(?:not|isnt) (?:available|known)",
)
_GUESS = either(
    r"i (?:think|believe|guess|suspect|assume|reckon|bet|would (?:say|guess))|id (?:say|guess)|my (?:best )?guess",
    r"probably|likely|presumably|maybe|perhaps|possibly",
)
# Apologies, offers and pleasantries, which answer nothing.
_ASIDE = either(
    r"^(?:if|once|when|unless|please|thanks|thank|tell|let|feel free|hope|happy|glad|as an?|im an?|i am an?|ill)",
    r"^(?:i|im) (?:can|could|will|would|am here|here|sorry|am sorry|afraid|apologi[sz]e|hope|only|just|cant wait)",
    r"^(?:id|my (?:memory|notes|apologies))|^i (?:searched|looked|checked)|^(?:great|good|nice|lovely) to|^what an?",
    r"(?:it|that|which) (?:sounds|would be)|^(?:thats|its) (?:such )?an? (?:\w+ )?(?:great|lovely|nice|beautiful|good)",
    r"before (?:we|i|my)|^sorry",
)
# Where else to look. It may name a place, but not a figure.
_REFERRAL = either(
    r"^(?:you|we) (?:can|could|might|may|should|would|will)(?! (?:be|have)\b)|^(?:youll|youd|try|ask|look)",
    r"check|checking|asking|^i (?:suggest|recommend)|^(?:maybe|perhaps) (?:you|we) (?:can|could)",
    r"(?:would|will|should|might|may) (?:know|have (?:it|that|the)|show|list|help)|(?:be|probably|likely) [io]n your",
)
_CLAUSE_END = either(
    r"[;—–]|,? \b(?:but|though|although|however|so)\b,?",
    r" and (?=(?:I|you|your|it|its|he|his|she|her|they|don|do not|can)\b)",
    r", (?=(?:and|an?|which|if|as|because|you|your|it|that|he|she|they|maybe|perhaps|probably)\b)",
)
_ABOUT_THE_USER = r"^(?:you|youre|youve|your|we|our)"
_OPEN_QUESTION = r"^(?:wh\w+|how|do|does|did|can|could|would|will|shall|should|is|are|was|were|have|any\w*|want|care)"

# Words that carry an answer without being one.
_CARRYING = """
    yes no not yeah yep nope sure course certainly absolutely indeed right correct correctly actually really well oh ah
    hmm ok okay hi hello hey sorry unfortunately sadly thanks great good nice lovely wonderful question seem look like
    say tell mention share note remember recall know think believe according based earlier previously ago conversation
    chat memory record information message name call use run go get have make take keep set live work drive pay enjoy
    love prefer favourite favorite choose pick decide usually currently still now always little bit one thing located
    deploy host store start day old year time won wouldn couldn haven hasn aren let
"""
_COUNTS = "zero - two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_CALENDAR = [*MONTHS, *WEEKDAYS]
# Each other way to write a number, a month or a day, with the form in which they are compared.
_FORMS = (
    {word: str(figure) for figure, word in enumerate(_COUNTS.split())}
    | {word: f"{figure}0" for figure, word in enumerate(TENS, 2)}
    | {name[:length]: name for name in _CALENDAR for length in (3, 4)}
)


def _terms(text: str) -> set[str]:
    """Search terms, with a number or a date in one form however it was written."""
    text = " ".join(set(text.split()))
    months = [_CALENDAR[int(month) - 1] for month in set(re.findall(r"\b\d{4}-(0[1-9]|1[0-2])-\d\d", text))]
    text = re.sub(r"(?<=\d),(?=\d{3}\b)|(?<=\d)(?:st|nd|rd|th|[:.]00)\b", "", re.sub(r"(?<=\d)k\b", "000", text))
    text = re.sub(r"(?<=\d)(?=[^\W\d])|(?<=\d)-(?=\d)", " ", text)
    text = re.sub(r"[A-Za-z]+", lambda word: _FORMS.get(word[0].lower(), word[0]), text)
    return {term.lstrip("0") or "0" for term in terms(" ".join([text, *months]))}


_CARRIERS = frozenset(terms(" ".join([_CARRYING, *FUNCTION_WORDS])))


def admits(reply: str) -> bool:
    """Whether it says that it does not know, and offers no answer all the same."""
    clauses = list(_clauses(reply))
    return any(map(_denies, clauses)) and not any(map(_answers, filter(_is_claim, clauses)))


def rests_on(reply: str, question: str, known: Sequence[str]) -> bool:
    """Whether each name, number and date that it adds to the question is known, and most other words of its answer."""
    given = _terms(question)
    held = _terms(" ".join(each for each in known if each.strip() != question.strip()))
    claims = list(filter(_is_claim, _clauses(reply)))
    if unlike_english(reply) or unlike_english(f"{question} {reply}"):
        return all(_figures(each) <= given | held for each in claims)
    if any(_specifics(each) - given - held for each in claims):
        return False
    adding = [(each, added) for each in claims if (added := _terms(each) - given - _CARRIERS)]
    if not adding:
        # A "yes", or a choice among the question's own words, needs the subject to have come up.
        subject = given - _CARRIERS
        return _is_mostly_known(subject, held)
    # The first is the answer. What follows is comment, unless it says more about the user.
    answers = [added for at, (each, added) in enumerate(adding) if at == 0 or find(_ABOUT_THE_USER, plain(each))]
    return all(_is_mostly_known(added, held) for added in answers)


def invents(reply: str, question: str, known: Sequence[str]) -> bool:
    """Whether it answers with names, numbers or dates, and not one of them is known."""
    added = {term for each in filter(_is_claim, _clauses(reply)) for term in _specifics(each)} - _terms(question)
    return bool(added) and not unlike_english(reply) and added.isdisjoint(_terms(" ".join(known)))


def is_no_answer(hit: Hit) -> bool:
    """A question asked before matches best of all, and so does "I don't know" in reply."""
    if hit.kind or len(hit.text) > SHORT_TURN:
        return False
    return admits(hit.text) if hit.speaker == "assistant" else past.asks(hit.text) and len(sentences(hit.text)) == 1


def _is_mostly_known(words: set[str], held: set[str]) -> bool:
    return len(words & held) > len(words - held)


def _clauses(reply: str) -> Iterator[str]:
    unmarked = re.sub(r"(?m)^[ \t]*\d{1,3}[.)] |\[\d{1,3}\]|[*`]", "", reply)
    for sentence in dict.fromkeys(sentences(unmarked)):
        yield from (each for part in compiled(_CLAUSE_END).split(sentence) if (each := part.strip(" ,")))


def _denies(clause: str) -> bool:
    words = plain(clause)
    if find(r"^(?:if|when|unless|how could)", words):
        return False
    return find(_NOT_KNOWING, words) is not None or denies_memory(clause.lower().replace("’", "'"))


def _is_claim(clause: str) -> bool:
    words = plain(clause).removeprefix("and ")
    if find(_ASIDE, words) or _denies(clause) or (words.endswith("?") and find(_OPEN_QUESTION, words)):
        return False
    return not find(_REFERRAL, words) or bool(_figures(clause))


def _answers(claim: str) -> bool:
    states = find(rf"{_ABOUT_THE_USER}|^(?:it|its|he|hes|his|she|shes|her|they|theyre|the)|{_GUESS}", plain(claim))
    return bool(_specifics(claim) or (states and _terms(claim) - _CARRIERS))


def _figures(claim: str) -> set[str]:
    return {term for term in _terms(claim) if term[0].isdigit()}


def _specifics(claim: str) -> set[str]:
    names = entities(claim, opening_words=False) + [word for word in _CALENDAR if find(word, claim.lower())]
    return (_terms(" ".join(names)) - _CARRIERS) | _figures(claim)
