"""The abstract relations that everyday verbs, adjectives and adverbs express, in any domain. None is a story."""

from collections.abc import Collection
from functools import cache

from cingulum.index.terms import terms

# A word may express several. There is room for 64, since a set of them is held as the bits of one number.
_WORDS = {
    "growth": "grow increase accumulate pile swell expand multiply rise mount balloon bloat creep inflate backlog add",
    "decline": "shrink decrease decline dwindle fade decay degrade erode worsen deteriorate weaken diminish wear",
    "overload": (
        "overwhelm swamp flood overload overflow saturate crowd jam congest choke clog hammer stampede full fill"
    ),
    "depletion": (
        "exhaust drain deplete starve consume hog monopolise monopolize scarce shortage empty leak nothing none"
    ),
    "excess": "too many excessive overly huge enormous strict aggressive overcorrect overshoot heavy massive",
    "smallness": "tiny small little slight minor trivial brief few",
    "sameness in time": "simultaneously simultaneous together once concurrently concurrent parallel coincide",
    "repetition": "again repeat repeatedly retry redo resend recur reappear twice double restart",
    "constancy": "always constantly continually endlessly forever often frequently perpetually",
    "gradualness": "gradually slowly eventually steadily until progressively incrementally",
    "waiting": "wait block stuck stall hang hold await pending deadlock freeze obstruct queue behind",
    "reciprocity": "neither mutual mutually circular loop cycle vicious reciprocal feedback other",
    "dependence": "depend rely require need prerequisite hinge presuppose",
    "slowness": "slow late delay lag sluggish ages overdue overhead long",
    "speed": "fast faster quick quicker rapid rapidly outpace outrun sudden suddenly",
    "earliness": "before early premature prematurely ahead first ready yet",
    "staleness": "stale old former outdated obsolete previous outmoded still",
    "expiry": "expire lapse renew renewal timeout elapse deadline",
    "change": "change update modify alter rename move upgrade convert switch migrate edit",
    "replacement": "overwrite replace clobber override supersede displace substitute",
    "removal": "delete remove clear discard destroy erase purge wipe throw drop reject kill cut",
    "loss": "lose vanish disappear missing misplace absent away",
    "failure": "fail break crash die collapse ruin flop damage spoil fault outage wrong badly corrupt",
    "success": "pass succeed success work fine finish complete solve",
    "stopping": "stop halt interrupt abort quit cancel cease close suspend pause",
    "starting": "start begin launch boot arrive open initiate",
    "partiality": "half halfway partial partly partially incomplete unfinished midway middle part",
    "spreading": "spread infect propagate cascade ripple contaminate transmit trigger next",
    "wholeness": "all every whole entire everybody everyone everything each",
    "singleness": "only single sole solely alone lone",
    "duality": "both two pair couple",
    "sameness": "same identical alike equal common shared similar",
    "difference": (
        "differ different difference diverge drift mismatch disagree inconsistent conflict vary distort unlike"
    ),
    "copying": "copy duplicate replicate mirror clone reproduce",
    "separation": "separate isolate split divide apart scatter individually fragment",
    "neglect": "ignore overlook miss forget neglect disregard unnoticed notice attention unaware skip",
    "concealment": "hide silent silently swallow mask conceal suppress cover invisible quietly obscure",
    "discovery": "find discover detect realise realize reveal know tell identify",
    "belief": "assume think believe expect suppose interpret presume guess",
    "confusion": "confuse mix mistake muddle ambiguous misread mislead false bogus spurious",
    "warning": "alert warn alarm remind notify signal",
    "oscillation": "swing oscillate alternate flap fluctuate bounce thrash seesaw flicker",
    "reaction": "react respond answer reply adjust compensate",
    "giving": "send give deliver supply provide serve return feed release",
    "taking": "take borrow receive fetch acquire grab collect",
    "precedence": "priority prioritise prioritize urgent emergency favour favor prefer preempt jump",
    "idleness": "idle unused dormant inactive quiet cold vacant",
    "incentive": "reward pay bonus incentive penalise penalize punish",
    "evasion": "bypass avoid circumvent cheat evade dodge sidestep shortcut exploit",
    "difficulty": "hard difficult painful impossible awkward tedious cumbersome costly expensive waste",
    "novelty": "new unseen unfamiliar novel fresh unexpected unknown",
    "persistence": "remain stay survive persist linger retain",
}
NAMES = tuple(_WORDS)
# These are in nearly any account of a problem, so they say little of its shape.
_COMMONPLACE = frozenset(
    {"failure", "success", "wholeness", "giving", "taking", "starting", "change", "discovery", "excess", "duality"}
)
COMMONPLACE_WEIGHT = 0.5
# With one of these, an account is of something going wrong.
TROUBLES = frozenset(
    {"failure", "overload", "depletion", "decline", "waiting", "slowness", "loss", "staleness", "expiry", "neglect"}
    | {"concealment", "confusion", "difference", "oscillation", "replacement", "evasion", "difficulty"}
)
# Those whose meaning is not that of their words.
PHRASES = {
    "run out": "depletion",
    "use up": "depletion",
    "same time": "sameness in time",
    "same moment": "sameness in time",
    "one go": "sameness in time",
    "each other": "reciprocity",
    "one another": "reciprocity",
    "come back": "repetition",
    "start over": "repetition",
    "build up": "growth",
    "keep up": "speed",
    "take down": "failure",
    "go down": "failure",
    "time out": "expiry",
}


@cache
def by_term() -> dict[str, tuple[str, ...]]:
    """A phrase is its terms with a space between."""
    found: dict[str, tuple[str, ...]] = {" ".join(terms(phrase)): (name,) for phrase, name in PHRASES.items()}
    for name, words in _WORDS.items():
        for term in dict.fromkeys(terms(words)):
            found[term] = (*found.get(term, ()), name)
    return found


def weight(name: str) -> float:
    return COMMONPLACE_WEIGHT if name in _COMMONPLACE else 1.0


def bits(names: Collection[str]) -> int:
    return sum(1 << at for at, name in enumerate(NAMES) if name in names)
