"""Text to concepts, so that a rule's "delete" meets a command's `rm`, and "emails" meets `mailer.py`."""

import re
from functools import lru_cache

from cingulum.cognition.english import FUNCTION_WORDS
from cingulum.index.terms import terms

_SYNONYMS = """
    delete remove rm rmdir drop wipe purge erase destroy truncate prune del unlink deletion clear flush,
    edit modify change alter touch patch update rewrite overwrite write tweak, production prod prd live,
    staging stage stg, development dev, main master trunk, database db psql mysql, email mail mailer smtp,
    retry retries tenacity backoff reattempt, install reinstall, upgrade bump,
    increase raise longer higher bigger larger extend,
    disable skip bypass ignore suppress silence off exempt xfail mute, sleep delay pause, log logger logging,
    secret credential password token apikey passwd jwt, store save persist, deploy deployment ship rollout,
    config configuration settings conf cfg, dependency dependencies package library deps, directory folder dir,
    restart reboot bounce, kill terminate sigkill, payment stripe paypal, money price amount currency cent cost,
    float double floating, test spec, mock stub magicmock monkeypatch,
    parallel concurrent concurrently parallelise parallelize, authentication auth, tls ssl certificate cert,
    verify verification validation validate, exception except catch rescue, kubernetes kubectl k8s,
    postgres postgresql pg, mongo mongodb, javascript js, typescript ts tsx, python py python3, memory mem heap,
    timestamp datetime, cache memoize lru, read cat view open, print echo printenv, copy dump cp scp rsync,
    rename mv move, repository repo, lint linter, hardcode hardcoded, environment env, publish release,
    namespace ns, lower reduce decrease halve shrink
"""
# Words that say nothing about which deed is meant.
_FILLER = """
    run use add try call make put set get do go keep let pass give take turn apply execute introduce start wrap thing
    way one new old anything something everything ever always never not no yet still even really simply directly
    straight flag option command file code project repo codebase team app clause statement function method via onto
    inside within around across against without like every another whole entire plain raw bare last time week month
    year earlier ago already currently anymore either must need want prefer choose decide instead rather away back
    branch step script tool module here anywhere only approach attempt fix etc e g shared handler large big small full
    real own existing
"""
# Words that a person adds to describe a deed, and that the command or the code itself seldom has.
_VAGUE = """
    user input output directory table column row server service machine laptop cluster instance system process build
    switch protection check setting value variable field type level mode version base image container pod local remote
    manual hand quick simple common standard default custom extra additional external internal line block logic loop
    component class object string query comment rule feature work job list failing broken flaky slow stale unused
    temporary sensitive personal customer application source style shell connection content public lookup store react
    belong format call name number count limit size second minute version site page endpoint api http css git lower
    reduce enable create suite error address rust
"""
# Things of which a project picks one, so that choosing one rules out the others.
_RIVALS = """
    npm pnpm yarn bun, pip uv poetry pipenv conda, jest vitest mocha, pytest unittest, black ruff, flake8 pylint ruff,
    docker podman, terraform pulumi tofu, maven mvn gradle, webpack vite, cypress playwright, httpx aiohttp,
    moment dayjs luxon, prettier biome, eslint biome, redux zustand mobx, prisma typeorm sequelize
"""
# A deed aimed at one of these names it, so a deed that does not is aimed elsewhere.
_TELLING = """
    production staging main force hard recursive delete edit disable install upgrade push commit merge rebase amend
    reset squash restart kill deploy publish sudo root global retry sleep mock cache secret float migrate latest
    parallel print log rename hardcode test volume friday weekend sql true false pkill killall pipe increase postgres
    redis nginx s3
"""
# A longer flag is a word, like -delete.
LONGEST_CLUSTER = len("-abcd")
_HARD_CODE = re.compile(r"\b[Hh]ard[- ]cod(?:e[ds]?|ing)\b")
_MAJOR_MINOR = re.compile(r"\b\d+(?:\.\d+)?(?=\.\d)")
_SQL = ("WHERE", "ALL", "IF", "IN", "FULL")
_FLAG = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*")
_PATH = re.compile(r"(?<![\w./-])(?:[\w.-]*(?:/[\w.-]*\w)+|\.[a-z]\w+(?:\.\w+)*)")


def _groups(table: str) -> list[list[str]]:
    return [terms(group) for group in table.split(",")]


_CANONICAL = {word: group[0] for group in _groups(_SYNONYMS) for word in group}
_EMPTY = frozenset(terms(" ".join(FUNCTION_WORDS) + _FILLER))


def concepts(text: str) -> set[str]:
    """Everything that a deed could be said to involve: words, identifiers whole and in parts, and flags."""
    found = {_CANONICAL.get(term, term) for term in terms(_HARD_CODE.sub("hardcode", text))}
    for flag in _FLAG.findall(text):
        # -af is -a and -f.
        found.update([flag] if flag[1] == "-" else [flag, *(f"-{letter}" for letter in flag[1:])])
        found.add(_in_order(flag))
    found.update(_MAJOR_MINOR.findall(text))
    for path in _PATH.findall(text):
        parts = path.strip("/").split("/")
        found.update("/".join(parts[start : start + length]) for start in range(len(parts)) for length in (1, 2))
    return found


def key_concepts(text: str) -> frozenset[str]:
    """What a phrase of a memory asks for. An identifier counts by its parts, so "force-push" is two concepts."""
    found = set(map(_in_order, _FLAG.findall(text)))
    # The last two parts of a path tell it from its neighbours, however it is reached.
    found.update("/".join(path.strip("/").split("/")[-2:]) for path in _PATH.findall(text))
    text = _HARD_CODE.sub("hardcode", text)
    for word in re.findall(r"\d+(?:\.\d+)+|[^\W_]+", _FLAG.sub(" ", _PATH.sub(" ", text))):
        found.update(_CANONICAL.get(term, term) for term in terms(word)[:1] if term not in _EMPTY or word in _SQL)
    return frozenset(found)


def _in_order(flag: str) -> str:
    """-xdf is -fdx."""
    return flag if flag[1] == "-" or len(flag) > LONGEST_CLUSTER else "-" + "".join(sorted(flag[1:]))


@lru_cache(maxsize=256)
def named(words: str) -> frozenset[str]:
    """The concepts of some words that are written out in this package."""
    return frozenset(concepts(words))


TELLING = named(_TELLING)
VAGUE = named(_VAGUE)
RIVALS = [frozenset(group) for group in _groups(_RIVALS)]
TOOLS = frozenset().union(*RIVALS)
