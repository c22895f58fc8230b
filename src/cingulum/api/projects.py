"""A caller identifies a project on its own machine, and the server names its scope, so that all machines agree."""

import re

from cingulum.brain import Brain
from cingulum.cognition import scopes
from cingulum.errors import InvalidInput
from cingulum.intake import projects, remember
from cingulum.intake.redaction import redact
from cingulum.store import catalogue

_NAME = re.compile(rf"[\w.-]{{1,{projects.MAX_PROJECT_NAME}}}")
_ALIAS = re.compile(r"(remote|clone|path):[0-9a-f]{8,64}")
MOST_ALIASES = 3


def scope(brain: Brain, name: str, aliases: list[str], create: bool = False) -> str:
    """The scope of a project, by the digests of its remote, its clone and its path.

    One that is not known has the global scope, unless `create` gives it its own.
    """
    if not (_NAME.fullmatch(name) and 0 < len(aliases) <= MOST_ALIASES and all(map(_ALIAS.fullmatch, aliases))):
        raise InvalidInput(f"a project has a plain name, and 1 to {MOST_ALIASES} aliases such as remote:DIGEST")
    store = brain._desk.store
    if not create:
        return catalogue.known_aliases(store).get(aliases[0], scopes.GLOBAL)
    name = remember.scope_to_write("project" if redact(name).kinds else name)
    return projects.scope_of(store, projects.Project(name, tuple(dict.fromkeys(aliases)), True), brain.clock())
