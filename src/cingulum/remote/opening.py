"""From an address to a brain. Nothing is sent until the first call."""

from collections.abc import Callable
from datetime import datetime

from cingulum import settings
from cingulum.brain import Location
from cingulum.intake import gate, projects, remember
from cingulum.remote import logins
from cingulum.remote.address import Address
from cingulum.remote.brain import RemoteBrain
from cingulum.remote.caller import Caller
from cingulum.remote.line import Line, Patience


def open(
    address: Address,
    chosen: settings.Settings,
    actor: str,
    *,
    token: str | None = None,
    scope: str | None = None,
    project: Location | None = None,
    patience: Patience = Patience(),  # noqa: B008
    clock: Callable[[], datetime] = lambda: datetime.now().astimezone(),
) -> RemoteBrain:
    scope = None if scope is None else remember.scope_to_write(scope)
    found = None if project is None else projects.identify(str(gate.path(project, "the project")))
    line = Line(address, logins.token_for(address, token), gate.name(actor, "the actor"), patience)
    return RemoteBrain(Caller(line, scope, found), chosen, clock)
