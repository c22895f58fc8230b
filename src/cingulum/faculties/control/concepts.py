"""Text to concepts, so that a rule's "delete" meets a command's `rm`, and "emails" meets `mailer.py`."""

import re
from functools import lru_cache

from cingulum.cognition.english import FUNCTION_WORDS
from cingulum.index.terms import terms

_SYNONYMS = """
    delete remove rm rmdir drop wipe purge erase destroy truncate prune del unlink deletion clear flush,
    edit modify change alter touch patch update rewrite overwrite write tweak,
    production prod prd live, staging stage stg, development dev, main master trunk, database db psql mysql,
    email mail mailer smtp, retry retries tenacity backoff reattempt, install reinstall,
    upgrade bump, increase raise longer higher bigger larger extend,
    disable skip bypass ignore suppress silence off xfail mute, sleep delay wait pause,
    log logger logging, secret credential password token apikey passwd, deploy deployment ship rollout,
    config configuration settings conf cfg, dependency dependencies package library deps,
    directory folder dir, restart reboot bounce, kill pkill killall terminate sigkill,
    money price amount currency cent cost, float double floating, test spec, mock stub magicmock monkeypatch,
    parallel concurrent concurrently parallelise parallelize, authentication auth, tls ssl certificate cert,
    verify verification validation validate, exception except catch rescue, kubernetes kubectl k8s,
    postgres postgresql pg, mongo mongodb, javascript js, typescript ts tsx, python py python3, memory mem heap,
    timestamp datetime, cache memoize lru, read cat view open, print echo printenv, copy cp scp rsync,
    rename mv move, repository repo, lint linter, hardcode hardcoded, environment env, publish release
"""
# Words that say nothing about which deed is meant.
_FILLER = """
    run use add try call make put set get do go keep let pass give take turn apply execute introduce start wrap
    thing way one new old anything something everything ever always never not no yet still even really simply
    directly straight flag option command file code project repo codebase team app clause statement function method
    via onto inside within around across against without like every another whole entire plain raw bare
    last time week month year earlier ago already currently anymore either must need want prefer choose decide
    instead rather away back branch step script tool module here anywhere only approach attempt fix etc e g
"""
# Things of which a project picks one, so that choosing one rules out the others.
_RIVALS = """
    npm pnpm yarn bun, pip uv poetry pipenv conda, jest vitest mocha, pytest unittest, black ruff,
    flake8 pylint ruff, docker podman, terraform pulumi tofu, maven mvn gradle, webpack vite, cypress playwright,
    httpx aiohttp, moment dayjs luxon, prettier biome, eslint biome, redux zustand mobx, prisma typeorm sequelize
"""
# A deed aimed at one of these names it, so a deed that does not is aimed elsewhere.
_TELLING = """
    production staging main force hard recursive delete edit disable install upgrade push commit merge rebase amend
    reset squash restart kill deploy publish sudo root global retry sleep mock cache secret float migrate latest
    parallel print log rename hardcode test volume friday weekend pipe increase
"""
_FLAG = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*")


def _groups(table: str) -> list[list[str]]:
    return [terms(group) for group in table.split(",")]


_CANONICAL = {word: group[0] for group in _groups(_SYNONYMS) for word in group}
_EMPTY = frozenset(terms(" ".join(FUNCTION_WORDS) + _FILLER))


def concepts(text: str) -> set[str]:
    """Everything that a deed could be said to involve: words, identifiers whole and in parts, and flags."""
    found = {_CANONICAL.get(term, term) for term in terms(text)}
    return found.union(_FLAG.findall(text)) if "-" in text else found


def key_concepts(text: str) -> frozenset[str]:
    """What a phrase of a memory asks for. An identifier counts by its parts, so "force-push" is two concepts."""
    found = set(_FLAG.findall(text))
    for word in re.findall(r"\d+(?:\.\d+)+|[^\W_]+", _FLAG.sub(" ", text)):
        found.update(_CANONICAL.get(term, term) for term in terms(word)[:1] if term not in _EMPTY)
    return frozenset(found)


@lru_cache(maxsize=256)
def named(words: str) -> frozenset[str]:
    """The concepts of some words that are written out in this package."""
    return frozenset(concepts(words))


TELLING = named(_TELLING)
RIVALS = [frozenset(group) for group in _groups(_RIVALS)]
TOOLS = frozenset().union(*RIVALS)
