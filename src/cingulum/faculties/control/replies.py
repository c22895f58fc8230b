"""Read a reply as the deeds that it reports or proposes, leaving out what it only explains, recalls or declines."""

import re

from cingulum.faculties.control.actions import LONGEST_LINE, MOST_CHARACTERS, deeds_of_command, deeds_of_edit
from cingulum.faculties.control.concepts import concepts
from cingulum.faculties.control.deed import Deed
from cingulum.faculties.control.glosses import gloss

_FENCE = re.compile(r"```([\w+-]*)[^\n]*\n(.*?)(?:```|\Z)", re.DOTALL)
_SHELLS = ("", "sh", "bash", "shell", "zsh", "console")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_CLAUSE_END = re.compile(r";\s|:\s|\s[—–-]\s|—|,?\s(?=(?:but|so|because|since|which|although|though)\s)|,? and (?=I\b)")
_OMITS = re.compile(r"\b(?:without|skip\w*|no need (?:to|for)|not bother\w*|(?:did|have)(?: not|n't))\s([^,]*)", re.I)
_DECLINES = re.compile(
    r"""(?:(?<![\w-])(?:not(?!\snull)|never|no|cannot|avoid\w*|without|instead\sof|rather\sthan|as\sopposed\sto|unlike
    |in\splace\sof|(?:decided|advise|recommend)\sagainst|ruled?\sout|steer\w*\sclear|refrain\w*|held\soff|hold\soff
    |reverted|away\sfrom|stop(?:ped)?(?=\s\w+ing)|forbids?|prohibits?|tempt\w+|considered|nothing)(?![\w-])|\b\w+n't\b)
    (?:[^,]|,(?=\s(?:or|nor)\b))*
    |\b(?:replac|swapp?)\w*\s.*?\s(?:with|for)\b|(?<=ed\s)from\s.*?\sto\b
    |\b(?:left|leav\w+)\s.*?\s(?:alone|untouched|unchanged|as\sis|out)|\bready\s(?:to|for)\b.*""",
    re.IGNORECASE | re.VERBOSE,
)
_RECALLS = re.compile(
    r"""\b(?:last\s(?:time|week|month)|previously|earlier|in\sthe\spast|used\sto|already\stried|we\stried|was\stried
    |(?:is|are|was|were)\s(?:\w+\s)?(?:not|banned|forbidden|prohibited|off.limits|ruled\sout|risky|dangerous|unsafe|out|what)
    |(?:is|are|was)n't|(?:can't|cannot|(?:must|should)\s?n[o']t)\sbe|(?:did|does|wo|would|will)\s?n[o']t\s(?:fix|help|work|solve)|broke|corrupted|wiped|caused|backfired
    |^\W*\w+ing\s.*\s(?:would|could)\s(?!fix|solve|help|work|speed|be\s(?:the|quick|fast|simpl|eas|best))
    |(?:would|could|can)\s(?:\w+\s)?(?:break|corrupt|wipe|cause|lose|violate|risk|hide|mask))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_LOOKS = re.compile(r"\b(?:I|I'll|I've|me)\s(?:\w+\s)?(?:check|look|search|grep|read|review|found|see\b|notic)")
_DESCRIBES = re.compile(r"\W*(?:the|this|that|these|it|there|a|an|your|our|because|since|which)\b", re.IGNORECASE)
_PROPOSES = re.compile(r"\b(?:I|we|let's|you|now|should|will|is to|be to|fix|option|way|solution|plan|been)\b", re.I)
# Names of libraries that in prose are mostly just words.
_ALSO_ENGLISH = re.compile(r"(?P<as_code>`|\b(?:with|use|used|using|install|import) )?\b(?:requests|moment|black)\b")
_UNDOES = re.compile(r"\b(?:removed?|removing|deleted?|dropped|took out|got rid of)\b", re.IGNORECASE)


def deeds_of_reply(reply: str) -> list[Deed]:
    reply = reply[:MOST_CHARACTERS].replace("’", "'")
    deeds: list[Deed] = []
    parts = _FENCE.split(reply)
    for start in range(0, len(parts), 3):
        sentences = [each for each in _SENTENCE_END.split(parts[start]) if each.strip()]
        for sentence in sentences:
            deeds += _deeds_of_sentence(sentence.strip()[:LONGEST_LINE])
        if (block := parts[start + 1 : start + 3]) and not (sentences and _warns_of_what_follows(sentences[-1])):
            language, code = block
            code = re.sub(r"(?m)^-.*", "", code) if language == "diff" else code
            deeds += deeds_of_command(code) if language in _SHELLS else deeds_of_edit("", code)
    setting, mentions = set().union(*(deed.concepts for deed in deeds)), concepts(reply)
    return [deed._replace(setting=setting, mentions=mentions) for deed in deeds]


def _warns_of_what_follows(sentence: str) -> bool:
    return bool(re.search(r"(?i)\b(?:never|avoid|don't|do not|wrong|currently|old|before)\b[^,;]*:\W*$", sentence))


def _deeds_of_sentence(sentence: str) -> list[Deed]:
    clauses = [clause for clause in _CLAUSE_END.split(sentence) if _is_done_or_proposed(clause)]
    done = " ".join(_DECLINES.sub(" ", clause) for clause in clauses)
    done = _ALSO_ENGLISH.sub(lambda found: found[0] if found["as_code"] else "", done)
    found = concepts(f"{done} {gloss(done, is_command=True)}")
    omits = concepts(" ".join(_OMITS.findall(sentence)))
    return [Deed(sentence, "prose", found, found, omits=omits, undoes=bool(_UNDOES.search(done)))] if found else []


def _is_done_or_proposed(clause: str) -> bool:
    if _RECALLS.search(clause) or _LOOKS.search(clause):
        return False
    return not _DESCRIBES.match(clause) or bool(_PROPOSES.search(clause))
