"""What a user says for themselves, as against what they quote, paste, hand over as a sample or say in a part.

Rules, goals, reminders and traits are all heard in this alone.
"""

import re

from cingulum.cognition.cues.text import END_CHARACTERS, compiled, either, find, is_long, plain, prose
from cingulum.cognition.fence import without_fenced

# It stands where somebody's speech was left out of a sentence.
GAP = "…"
# Fewer words than this in quotes are a name or a term.
SPEECH_WORDS = 3
LONGEST_LABEL = 120

_IN_QUOTES = r'"[^"]*"|“[^”]*”|`[^`\n]*`|(?<!\w)[\'‘](?:[^\'’\n]|(?<=\w)[\'’](?=\w))+[\'’](?!\w)'
_SPEAKS = r"i|im|ill|ive|my|me|we|our|always|never|is|are"
_MARKED_UP = r"<([\w-]+)[^<>]*>.*?</\1>"
_LEAD = r"^(?:(?:ok|okay|so|now|and|also|then|next|please|pls|just|hey|lets|(?:can|could|would) you)\W+)*"
# Orders whose object may be a text.
_HANDLES = _LEAD + either(
    r"add|append|insert|put|write|draft|create|make|set|change|replace|rename|update|edit|fix|correct|use|show|display",
    r"print|log|render|return|send|post|commit|reply|say|type|enter|parse|match|handle|classify|label|tag|extract|test",
    r"try|check|format|convert|tokeni[sz]e|summari[sz]e|shorten|explain|analy[sz]e|grep|search|find|seed|mock|assert",
)
_SAMPLE = either(
    r"inputs?|outputs?|strings?|samples?|examples?|e\.g|fixtures?|payload|query|prompt|utterances?|placeholder|copy",
    r"(?:test|edge|use) (?:cases?|data)|label|title|heading|caption|banner|toast|tooltip|subject|body|expected|actual",
)
_DOCUMENT = either(
    r"e-?mail|message|letter|review|post|text|essay|bio|transcript|comment|story|script|dialogue|paragraph|reply",
    r"sentences?|lyrics|tweet|profile|ticket|following|these lines|says|said|reads|states|wrote|writes|sent|types",
    r"(?:a|his|her|their|this|the) note",
)
# After these labels the user goes on speaking.
_OWN_LABEL = either(
    r"remind (?:me|us)|reminder|remember|in mind|a note|rules?|goals?|aim|convention|preference|from now on",
    r"going forward|always|never|^(?:for(?! example)|in|on|about|when|whenever)|^(?:\w+ )?update$",
)
_SPEAKER = r"^(?!(?:fyi|btw|note|ps|also|update|correction|context|background|important|todo|ok|okay)$)\w+$"
# All that follows one of these is a text to work on, or is spoken in a part.
_HANDS_OVER = either(
    _LEAD + r"(?:help me )?(?:translate|proofread|paraphrase|rephrase|reword|rewrite this)",
    _LEAD + r"(?:help me )?(?:write|draft|create|edit|review|improve)\b[^.]{0,40}\b"
    r"(?:prompt|instructions|poem|story|slogans?|policy)",
    r"^(?:act|acting|speak|respond|answer|reply) (?:as|like)|in character|play the (?:role|part)|^you are (?:now )?an?",
    r"(?:im|i am|ill be|i will be) (?:playing|acting) (?:as|an?|the)|(?:ill|i will|lets) play an?",
    r"^dear \w+|forwarded message|^subject(?=:)",
)
_SIGNS_OFF = r"(?i)^[ \t]*(?:(?:best|kind|warm) regards|sincerely)\b"
_WORDING_FOLLOWS = (
    r"(?i)\b(?:says|saying|reads|reading|with the (?:text|words|message)|such as|like(?= i\b))\b|//|/\*| # "
)
_ROLE_PLAY = either(
    r"role-?play(?:ing)?(?=\W*$|[:,.!?]| (?:as|with|where|in which|an?|that|you|i|time|scenario)\b)|^role-?play\w*",
    r"(?:lets|to|we|you) (?:\w+ (?:an?|some) )?role-?play(?! (?:mode|feature|page)\b)|(?:stay|remain) in character",
    r"(?:lets|you) pretend|^pretend (?:that )?(?:to be|i|im|you|youre|we|were)|play the (?:role|part) of",
    r"(?:ill|i will) (?:be|play) (?:an?|the) [^.]*\byou(?:ll| will)? (?:be|play|are)",
)
_ENDS_PLAY = r"out of character|ooc|(?:stop|end|enough|done)\b[^.]{0,20}\b(?:role-?play\w*|pretending)|in real life"
_ASSENTS = r"^(?:yes|yeah|yep|confirm(?:ed)?|(?:ok,? |please )?(?:cancel|drop|close) (?:it|that))"


def spoken(message: str) -> str:
    """The message without what is not the user's own. Of a long one, only the two ends are read."""
    said = prose(without_fenced(message))
    if is_long(said):
        said = f"{said[:END_CHARACTERS]}\n{said[-END_CHARACTERS:]}"
    said = compiled(_IN_QUOTES).sub(_unless_speech, compiled(_MARKED_UP).sub("\n", said))
    kept, is_sample = [], False
    for piece in re.split(r"((?<=[.!?])(?<!e\.g\.)[ \t]+|\s*\n\s*)", said):
        if not piece.strip():
            kept.append(piece)
            is_sample &= piece.count("\n") < 2
        elif not is_sample:
            words = plain(piece).lstrip("-*• ")
            if find(_HANDS_OVER, words) or (find(_ROLE_PLAY, words) and not find(_ENDS_PLAY, words)):
                break
            own, reach = _before_material(piece, words)
            kept.append(own)
            if reach == "message":
                break
            is_sample = reach == "paragraph"
    # A letter's start is not always marked, and its end is.
    return "" if compiled(_SIGNS_OFF).search(own_words := "".join(kept).strip()) else own_words


def is_playing(message: str, was_playing: bool) -> bool:
    """Whether a role-play is on, once this has been said."""
    words = plain(message[:END_CHARACTERS])
    return not find(_ENDS_PLAY, words) and (was_playing or bool(find(_ROLE_PLAY, words)))


def assents(message: str) -> bool:
    """A plain yes to what the agent has just asked. Thanks and praise are none."""
    words = plain(message[:END_CHARACTERS])
    return bool(find(_ASSENTS, words)) and "?" not in words and not find("but|not|dont|keep|wait", words)


def _unless_speech(quoted: re.Match[str]) -> str:
    return GAP if len(quoted[0].split()) >= SPEECH_WORDS and find(_SPEAKS, plain(quoted[0])) else quoted[0]


def _before_material(sentence: str, words: str) -> tuple[str, str]:
    """The sentence up to any text that it hands over, and what that text runs to the end of."""
    start = 0
    for colon in re.finditer(r":(?=\s|$)", sentence):
        label, rest = plain(sentence[start : colon.start()]).lstrip("-*• "), plain(sentence[colon.end() :])
        start = colon.end()
        if find(_OWN_LABEL, label):
            continue
        if find(_DOCUMENT, label[-LONGEST_LABEL:]) or (find(_SPEAKER, label) and find("^(?:i|im|my)", rest)):
            return sentence[: colon.start()] + GAP, "message"
        if find(_SAMPLE, label[-LONGEST_LABEL:]) or find(_HANDLES, label):
            return sentence[: colon.start()] + GAP, "paragraph" if rest else "message"
    is_order = find(_HANDLES, words) and not find(_OWN_LABEL, words.partition(" say")[0])
    wording = is_order and compiled(_WORDING_FOLLOWS).search(sentence)
    return sentence[: wording.start()] + GAP if wording else sentence, "sentence"
