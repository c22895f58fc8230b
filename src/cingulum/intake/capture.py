"""Which scopes and sessions the hooks leave off the shelf."""

from cingulum.cognition import scopes
from cingulum.errors import InvalidInput
from cingulum.intake import gate, remember
from cingulum.intake.desk import Desk
from cingulum.store import catalogue


class Capture:
    """An excluded scope takes the scopes under it along, so the global one stops all capture. Recall goes on."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def exclude(self, *, scope: str | None = None, session: str | None = None) -> None:
        self._set(scope, session, True)

    def include(self, *, scope: str | None = None, session: str | None = None) -> None:
        self._set(scope, session, False)

    def excluded(self) -> dict[str, list[str]]:
        pairs = sorted(catalogue.excluded(self._desk.store))
        return {f"{what}s": [name for each, name in pairs if each == what] for what in ("scope", "session")}

    def allows(self, session: str, scope: str) -> bool:
        wanted = {
            ("session", gate.name(session, "a session's id")),
            *(("scope", each) for each in scopes.lineage(scope)),
        }
        return wanted.isdisjoint(catalogue.excluded(self._desk.store))

    def _set(self, scope: str | None, session: str | None, is_excluded: bool) -> None:
        if (scope is None) == (session is None):
            raise InvalidInput("name either a scope or a session")
        what, name = (
            ("session", gate.name(session, "a session's id"))
            if scope is None
            else ("scope", remember.scope_to_write(scope))
        )
        with self._desk.writing(self._desk.operation("exclude", deliberate=False)) as write:
            catalogue.set_excluded(write, what, name, is_excluded)
