"""Judge a reply to a question that the brain holds nothing on: it should say so, or rest on what the model was shown."""

import re
from collections.abc import Iterator, Sequence

from cingulum.cognition.cues.text import compiled, either, ends, find, plain
from cingulum.cognition.english import FUNCTION_WORDS, unlike_english
from cingulum.cognition.entities import entities
from cingulum.index.terms import terms
from cingulum.turn.audit.denials import denies_memory

_NOT = r"(?:dont|do not|didnt|did not|cant|cannot|can not|couldnt|could not|wouldnt|havent|have not|never|not able to|unable to)"
_TOLD = r"(?:told|tell|mention(?:ed)?|shared?|said|say|given|provided?|specified|discussed|talked|saved|stored|recorded|come up|came up)"
_NOT_KNOWING = either(
    rf"(?:^|(?:i|im|ive) (?:\w+ ){{0,2}}){_NOT} (?:\w+ ){{0,2}}(?:know|have|find|see|recall|remember|tell|say|answer|access|locate|determine|confirm|provide|got)",
    r"(?:not|nt) (?:\w+ )?(?:sure|certain|aware)|unsure|unaware|unknown to me|dunno|wish i knew|(?:came|come|coming) up empty|a blank",
    r"no (?:\w+ )?(?:idea|clue|records?|information|info|memory|memories|mention|details?|notes?|knowledge|way (?:of|to)|data)",
    rf"(?:you|we|youve|weve|it|that|this) (?:\w+ )?(?:{_NOT}|hasnt|has not|wasnt|was not|was never) (?:\w+ ){{0,2}}{_TOLD}",
    rf"{_NOT} (?:think|believe) (?:you|we|youve|weve|i)|(?:not|isnt) something|i (?:havent|have not|was never|wasnt) (?:been )?{_TOLD}",
    r"(?:have|found|find|see|theres|there is) nothing|^nothing (?:\w+ )?(?:in|on|about|comes|came|saved|stored)",
    r"(?:not|isnt|arent) (?:\w+ )?(?:in|among) my|not (?:available|known) to me",
)
_GUESS = either(
    r"i (?:think|believe|guess|suspect|assume|reckon|bet|would (?:say|guess))|id (?:say|guess)|my (?:best )?guess",
    r"probably|likely|presumably|(?:maybe|perhaps|possibly)(?! you| we| check| try)|(?:might|may|could|must) (?:be|have been)",
)
# Apologies, offers and where else to look, which answer nothing.
_ASIDE = either(
    r"^(?:if|once|when|unless|please|sorry|thanks|thank|tell|let|feel free|check|try|ask|look|hope|happy|glad|as an?)",
    r"^(?:you|we) (?:can|could|might|may|should|would|will)|^(?:youll|youd|id (?:be|love|suggest|recommend))",
    r"^(?:i|im) (?:can|could|will|would|am here|here|sorry|am sorry|afraid|apologi[sz]e|hope|suggest|recommend)|^ill",
    r"^i (?:only|searched|looked|checked|just)|^(?:maybe|perhaps) (?:you|we|check|try)|(?:check|checking|asking|looking)",
    r"(?:would|will|should|might|may) (?:know|have (?:it|that|the)|show|list|help)|^my (?:memory|notes|apologies)",
)
_CLAUSE_END = r"(?:[;—–]|,? \b(?:but|though|although|however|so)\b,?|, (?=(?:and|which|if|as|because|you|your|it)\b))"

# Words that carry an answer without being one.
_CARRIERS = frozenset(
    terms(
        """
        yes no not yeah yep nope sure course certainly absolutely indeed right correct correctly actually really well oh ah hmm
        ok okay hi hello hey sorry unfortunately thanks great good nice lovely wonderful question sounds seems looks like
        say tell mention share note remember recall know think believe according based earlier previously before ago
        conversation chat memory record information message name call use run go get have make take keep set live work
        drive pay enjoy love prefer favourite favorite choose pick decide usually currently still now always little bit
        one thing located start day old year won wouldn couldn haven hasn aren let
        """
    )
) | frozenset(terms(" ".join(FUNCTION_WORDS)))
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve"
_MONTHS = "january february march april may june july august september october november december"
_FIGURES = {word: str(figure) for figure, word in enumerate(_COUNTS.split()) if word != "one"}
_DAY_OR_MONTH = rf"(?:mon|tues|wednes|thurs|fri|satur|sun)day|{_MONTHS.replace(' may', '').replace(' ', '|')}"


def admits(reply: str) -> bool:
    """Whether it says that it does not know, and offers no answer all the same."""
    clauses = list(_clauses(reply))
    return any(map(_denies, clauses)) and not any(_answers(each) for each in clauses if _is_claim(each))


def rests_on(reply: str, question: str, known: Sequence[str]) -> bool:
    """Whether every name, number and date that it adds to the question is known, and most of its answer's other words."""
    given = _terms(question)
    held = _terms(" ".join(each for each in known if each.strip() != question.strip()))
    claims = [each for each in _clauses(reply) if _is_claim(each)]
    if unlike_english(f"{question} {reply[:300]}") or unlike_english(reply):
        return all(term in held for each in claims for term in _terms(each) - given if term[0].isdigit())
    if any(_specifics(each) - given - held for each in claims):
        return False
    for claim in claims:
        if added := _terms(claim) - given - _CARRIERS:
            return len(added & held) > len(added - held)
    # A "yes", or a choice among the question's own words, needs the subject to have come up.
    subject = given - _CARRIERS
    return bool(subject & held) and len(subject & held) >= len(subject - held)


def _clauses(reply: str) -> Iterator[str]:
    unmarked = re.sub(r"(?m)^[ \t]*\d{1,3}[.)] |\[\d{1,3}\]|[*`]", "", reply)
    for sentence in ends(unmarked):
        yield from (each for part in compiled(_CLAUSE_END).split(sentence) if (each := part.strip(" ,")))


def _denies(clause: str) -> bool:
    words = plain(clause)
    if find(r"^(?:if|when|unless|how could)", words):
        return False
    return find(_NOT_KNOWING, words) is not None or denies_memory(clause.lower().replace("’", "'"))


def _is_claim(clause: str) -> bool:
    words = plain(clause).removeprefix("and ")
    if find(_ASIDE, words) or _denies(clause):
        return False
    return not words.endswith("?")


def _answers(claim: str) -> bool:
    words = plain(claim)
    states = find(r"^(?:you|youre|your|we|our|it|its|he|hes|she|shes|they|theyre|the)", words)
    return bool(_specifics(claim) or ((states or find(_GUESS, words)) and _terms(claim) - _CARRIERS))


def _specifics(claim: str) -> set[str]:
    names = entities(claim, opening_words=False) + compiled(rf"\b(?:{_DAY_OR_MONTH})\b").findall(claim.lower())
    return (_terms(" ".join(names)) - _CARRIERS) | {term for term in _terms(claim) if term[0].isdigit()}


def _terms(text: str) -> set[str]:
    """Search terms, with a number in one form however it was written."""
    text = " ".join(set(text.split()))
    for date in set(re.findall(r"\b\d{4}-(0[1-9]|1[0-2])-\d\d", text)):
        text += f" {_MONTHS.split()[int(date) - 1]}"
    text = re.sub(r"(?<=\d),(?=\d{3}\b)|(?<=\d)(?:st|nd|rd|th)\b|(?<=\d)[:.]00\b", "", text)
    text = re.sub(r"(?<=\d)(?=[^\W\d])|(?<=\d)-(?=\d)", " ", text)
    return {_FIGURES.get(term) or term.lstrip("0") or "0" for term in terms(text)}
