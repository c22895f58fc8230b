"""Word classes that give a sentence its shape."""

from cingulum.cognition import english


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


def grouped(groups: str) -> dict[str, str]:
    """Each word of "a b c, d e" to the first of its group. An underscore stands for a space."""
    rows = [[word.replace("_", " ") for word in group.split()] for group in groups.split(",")]
    return {word: row[0] for row in rows for word in row}


ARTICLES = listed("a an the")
POSSESSIVES = listed("my our your his her their its 's")
DETERMINERS = ARTICLES | POSSESSIVES | listed("this these those each every all")
PERSONS = grouped("i me my mine myself, we us our ours, you your, he him his, she her, they them their")
SUBJECT_PRONOUNS = listed("i we you he she they it")
PREPOSITIONS = listed(
    """about above across after against among around as at before behind below between by during for from in inside
    into near of on onto outside over per since than through to under until via with within without"""
)
CONJUNCTIONS = listed("and or but because so if when unless while where which who that although whenever except")
BE = listed("am is are was were be been being")
HAVE = listed("have has had")
DO = listed("do does did")
MODALS = grouped("must, should ought, can, could, may, might, would, will shall")
AUXILIARIES = BE | HAVE | DO | frozenset(MODALS)
NEGATIONS = listed("not never no")
ADVERBS = listed("always usually normally typically generally often sometimes rarely only mostly still really already")
SMALL_WORDS = (
    DETERMINERS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES | NEGATIONS | ADVERBS | SUBJECT_PRONOUNS | {"there"}
) | frozenset(PERSONS)

# With one of these, a statement and its opposite can both hold.
HEDGES = listed(
    """sometimes often rarely occasionally some many several few maybe perhaps probably possibly might may could would
    if unless whether either or think thinks thought say says said claims wish hope hopes consider considering"""
)

MONTHS = grouped(
    """january jan, february feb, march mar, april apr, may, june jun, july jul, august aug, september sep sept,
    october oct, november nov, december dec"""
)
WEEKDAYS = frozenset(english.WEEKDAYS)
_UP_TO_NINETEEN = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
NUMBER_WORDS = {word: value for value, word in enumerate(_UP_TO_NINETEEN.split())} | {
    word: 10 * value for value, word in enumerate(english.TENS, 2)
}
MULTIPLIERS = {"hundred": 100, "thousand": 1000, "million": 1_000_000}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
ORDINALS = {word: value for value, word in enumerate(_ORDINALS.split(), 1)}
# Read only after a number, and by case: MB is not Mb, and "m" could be minutes, metres or millions.
UNITS = grouped(
    """millisecond milliseconds ms, second seconds s sec secs, minute minutes min mins, hour hours h hr hrs, day days,
    week weeks, month months, year years, percent %, dollar dollars $, euro euros € EUR, pound pounds £ GBP,
    KB kilobytes, MB megabytes, GB gigabytes, TB terabytes, kg kilograms kilos, km kilometres kilometers,
    mg milligrams, character characters chars"""
)
UNIT_SIZES = {"millisecond": 0.001, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800, "month": 2_600_000}
UNIT_SIZES |= {"year": 31_200_000, "KB": 0.001, "GB": 1000, "TB": 1_000_000}
DIMENSIONS = grouped("second millisecond minute hour day week month year, MB KB GB TB")

_VERBS = listed(
    """abandon accept add administer adopt adore agree allow answer appear apply approve archive arrive ask assign
    attend authenticate avoid back ban become begin belong bill block book break bring build bump buy cache call cancel
    cap carry catch cause chair change charge check choose close coach collect come commit commute compile complete
    configure connect contain convert cook cost cover crash create cut cycle decide decrease delay delete deliver depend
    deploy deprecate detest disable dislike ditch double downgrade drink drive drop earn eat email employ enable encrypt
    end enjoy expect expire export expose extend fail fall feed feel find finish fit fix fly follow forbid format
    generate get give go graduate grow halve handle happen hate head help hire hold host implement import include
    increase indent install join keep know last launch lead learn leave lift like limit lint listen live load loathe
    locate lock log look lose love lower mail maintain make manage marry mean meet merge migrate monitor move name need
    occur offer open order organise organize own park pass pause pay permit pick pin plan play point postpone power
    practise practice prefer process promote provide publish pull purchase push put quit raise reach read receive
    recommend record reduce refresh reject release relocate rely remove rename renew rent reopen replace report require
    reschedule reside resign resolve restart resume retain retire retry return revert review rewrite ride rise rotate
    run save schedule see sell send serve set settle share shift ship shorten shrink sign sit sleep slip smoke speak
    spend squash start stay step stop store study supply support swap swim switch sync take talk target teach tell test
    track trade train transfer travel trigger trust try turn update upgrade upload use validate visit volunteer wake
    walk want hand skip reassign revise pivot rebrand split port scale warn
    recover restore donate subscribe integrate sponsor rebuild tighten relax watch wear weigh win work write"""
)
_IRREGULAR = english.BASE_FORMS | {"left": "leave", "saw": "see", "rose": "rise", "risen": "rise", "shrank": "shrink"}
_IRREGULAR |= {"rewrote": "rewrite", "rewritten": "rewrite", "rebuilt": "rebuild", "forbidden": "forbid", "done": "do"}
# Their past looks like their present.
UNCHANGING_VERBS = listed("set put cut split quit read run cost become come")


def _inflections(verb: str) -> dict[str, tuple[str, str]]:
    root = verb[:-1] + "i" if verb.endswith("y") and verb[-2] not in "aeiou" else verb
    third = root + ("es" if root != verb or verb.endswith(("s", "sh", "ch", "x", "o")) else "s")
    # Both spellings of each ending: the wrong one is not a word, so it does no harm.
    pasts = (root.removesuffix("e") + "ed", verb + verb[-1] + "ed")
    gerunds = (verb.removesuffix("e") + "ing", verb + verb[-1] + "ing")
    return {third: (verb, "s")} | dict.fromkeys(pasts, (verb, "ed")) | dict.fromkeys(gerunds, (verb, "ing"))


# A written form to its verb and its ending.
VERB_FORMS = (
    {form: (verb, "ed") for form, verb in _IRREGULAR.items() if verb not in ("child", "man", "woman")}
    | {form: entry for verb in sorted(_VERBS) for form, entry in _inflections(verb).items()}
    | {verb: (verb, "") for verb in _VERBS}
)
