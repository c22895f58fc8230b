"""The parts that one owner on a server does without."""

from cingulum.store import catalogue
from cingulum.store.store import Store
from cingulum.store.write import Write

# Its row among the faculties' states. No faculty has this name.
_ROW = "off"


def off(source: Store | Write) -> tuple[str, ...]:
    return tuple(catalogue.faculty_state(source, _ROW))


def switch(write: Write, name: str, *, on: bool) -> None:
    names = set(off(write)) - {name} if on else {*off(write), name}
    catalogue.keep_faculty_state(write, _ROW, dict.fromkeys(sorted(names), 1))
