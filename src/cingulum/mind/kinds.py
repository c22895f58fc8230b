"""Every kind of entry, so that an import can check one before it is stored."""

import pkgutil
from functools import cache
from importlib import import_module

from cingulum.intake.ledger import Entry

# It keeps no entries, and some of its modules cannot be imported without the vision extra.
_SKIPPED = "cingulum.mind.perception."


@cache
def every() -> dict[str, type[Entry]]:
    for package in map(import_module, ("cingulum.mind", "cingulum.sources")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.startswith(_SKIPPED):
                import_module(module.name)
    return {each.KIND: each for each in Entry.__subclasses__()}
