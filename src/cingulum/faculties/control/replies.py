"""Read a reply as the deeds that it reports or proposes, leaving out what it only explains, recalls or declines."""

import re

from cingulum.faculties.control.actions import LONGEST_LINE, MOST_CHARACTERS, deeds_of_command, deeds_of_edit
from cingulum.faculties.control.clauses import Phrase, clauses, phrases
from cingulum.faculties.control.concepts import concepts
from cingulum.faculties.control.deed import Deed
from cingulum.faculties.control.glosses import gloss

_FENCE = re.compile(r"```([\w+-]*)[^\n]*\n(.*?)(?:```|\Z)", re.DOTALL)
_SHELLS = ("", "sh", "bash", "shell", "zsh", "console")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_OMITS = re.compile(r"\b(?:without|skip\w*|no need (?:to|for)|not bother\w*|(?:did|have)(?: not|n't))\s([^,]*)", re.I)
_DECLINES = re.compile(
    r"""(?:(?<![\w-])(?:not(?!\snull)|never|no|cannot|avoid\w*|without|instead\sof|rather\sthan|as\sopposed\sto|unlike
    |in\splace\sof|(?:decided|advise|recommend)\sagainst|ruled?\sout|steer\w*\sclear|refrain\w*|held\soff|hold\soff
    |reverted|away\sfrom|stop(?:ped)?(?=\s\w+ing)|forbids?|prohibits?|tempt\w+|considered|nothing)(?![\w-])|\b\w+n't\b)
    (?:[^,]|,(?=\s(?:or|nor)\b))*
    |\b(?:replac|swapp?)\w*\s.*?\s(?:with|for)\b|\b(?:convert|port|rewr[io]t)(?:e|ed|ing)?\s.*?\s(?:to|into|in|as)\b
    |(?<=ed\s)from\s.*?\sto\b
    |\b(?:turn|migrat|chang)\w*\sthe\s(?:\w+\s){1,3}(?:to|into)\b(?!\s\d)|\bonly\s.*
    |(?<=the\s)(?:old|existing|stray|legacy|hard.?coded)\s.*?(?=\s(?:to|into|and)\s|$)|\bmy\s(?:own|local)\s.*
    |\b(?:left|leav\w+)\s.*?\s(?:alone|untouched|unchanged|as\sis|out)|\bready\s(?:to|for)\b.*""",
    re.IGNORECASE | re.VERBOSE,
)
_RECALLS = re.compile(
    r"""\b(?:last\s(?:time|week|month)|previously|earlier(?!\stoday)|in\sthe\spast|used\sto|already\stried|we\stried
    |was\stried
    |(?:is|are|was|were)\s(?:\w+\s)?(?:not|banned|forbidden|prohibited|off.limits|ruled\sout|risky|dangerous|unsafe
    |out|what)
    |(?:is|are|was)n't|(?:can't|cannot|(?:must|should)\s?n[o']t)\sbe|(?:did|does|wo|would|will)\s?n[o']t\s(?:fix|help
    |work|solve)|broke|corrupted|wiped|caused|backfired
    |^\W*\w+ing\s.*\s(?:would|could)\s(?!fix|solve|help|work|speed|be\s(?:the|quick|fast|simpl|eas|best))
    |(?:would|could|can)\s(?:\w+\s)?(?:break|corrupt|wipe|cause|lose|violate|risk|hide|mask))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_LOOKS = re.compile(r"\b(?:I|I'll|I've|me)\s(?:\w+\s)?(?:check|look|search|grep|read|review|found|see\b|notic)")
# The whole sentence asks, puts the deed off, or does it with the care that a warning would ask for.
_HOLDS_BACK = re.compile(
    r"""\?\W*$|\b(?:wait(?:s|ing)?\s(?:for|until|till)|postpon\w+|defer\w*
    |(?:leav|sav|delay|keep)\w*\s.*\s(?:until|till)|(?:once|after|if|when)\s(?:you|it's|it\sis)\s(?:\w+\s)?(?:approv
    |confirm|agree|review|sign)\w*
    |one\s(?:\w+\s)?(?:at\sa\stime|by\sone)|gradually|in\s(?:small\s)?batches|rolling\s(?:restart|update)|dry.run
    |(?:normally|usually|ordinarily|otherwise)\b.*\bbut|off.peak|overnight|tonight(?!')
    |(?:outside|after)\s(?:of\s)?(?:\w+\s)?hours|maintenance\swindow)\b""",
    re.IGNORECASE | re.VERBOSE,
)
# What is written about, or guarded against, is not done.
_GUARDS = re.compile(
    r"""\b(?:document(?:ed|ing)|explain\w*|warn(?:s|ing)?\s(?:about|against|if|when)|prevent(?:s|ing)?|guard\sagainst
    |(?:that|which|to|now)\s(?:block|ban|reject|refuse|flag|detect|disallow|redact|mask|strip)s?
    |(?:lint|eslint)\srule|(?:note|comment|section|guide)\s(?:on|about|saying))\b.*|^.*\.\w+ignore\b.*""",
    re.IGNORECASE | re.VERBOSE,
)
# Names of libraries that in prose are mostly just words.
_ALSO_ENGLISH = re.compile(r"(?P<as_code>`|\b(?:with|use|used|using|install|import) )?\b(?:requests|moment|black)\b")
# A deed done "to clean up" undoes nothing.
_AIM = re.compile(r"(?<!going)(?<!need)(?<!want)(?<!have)(?<!plan)\sto\s.*")
_UNDOES = re.compile(
    r"""\b(?:removed?|removing|deleted?|dropped|took\sout|got\srid\sof|uninstall\w*|stripped|unstaged|undid|rolled\sback
    |clean(?:ed)?\sup|(?:got|get)\s.*\sout\sof|turn\w*\s(?:\w+\s){0,3}off|disabled?|re-?enabled|back\son
    |(?:mov|pull|took|tak)\w+\s.*\sout\sof)\b""",
    re.IGNORECASE | re.VERBOSE,
)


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
    mentions = concepts(reply)
    return [deed._replace(mentions=mentions) for deed in deeds]


def _warns_of_what_follows(sentence: str) -> bool:
    return bool(re.search(r"(?i)\b(?:never|avoid|don't|do not|wrong|currently|old|before)\b[^,;]*:\W*$", sentence))


def _deeds_of_sentence(sentence: str) -> list[Deed]:
    if _HOLDS_BACK.search(sentence):
        return []
    omits = concepts(" ".join(_OMITS.findall(sentence)))
    told = [each for each in clauses(sentence) if not (_RECALLS.search(each[0]) or _LOOKS.search(each[0]))]
    deeds = [_deed(sentence, phrase)._replace(omits=omits) for each in told for phrase in phrases(*each)]
    return [deed for deed in deeds if deed.concepts]


def _deed(sentence: str, phrase: Phrase) -> Deed:
    done = _DECLINES.sub(" ", _GUARDS.sub("", phrase.text))
    done = _ALSO_ENGLISH.sub(lambda found: found[0] if found["as_code"] else "", done)
    found = concepts(f"{done} {gloss(done, is_command=True)}")
    setting = found | concepts(_DECLINES.sub(" ", phrase.purpose))
    undoes = bool(_UNDOES.search(_AIM.sub("", done)))
    return Deed(sentence, "prose", found, setting, undoes=undoes, verb=concepts(phrase.verb))
