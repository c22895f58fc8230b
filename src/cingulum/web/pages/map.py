"""The map of the brain: each part's figures, and its switch."""

from cingulum.errors import InvalidInput, NotFound
from cingulum.faculties.roster import ENOUGH_RUNS
from cingulum.inside.switches import Switches
from cingulum.web.atlas import FACULTIES, STEPS_AND_SIGNALS
from cingulum.web.routes import Action, Page
from cingulum.web.visit import Answer, Visit


def show(visit: Visit) -> Answer:
    switches = visit.part(Switches)
    if switches.have_moved():
        visit.visitor.renew()
        return visit.done()
    parts, name = {part.name: part for part in visit.brain.parts()}, visit.get("part")
    if name and name not in FACULTIES:
        raise NotFound("no faculty has that name")
    return visit.render(
        "map.html",
        parts=parts,
        chosen=parts.get(name),
        places=FACULTIES,
        others=STEPS_AND_SIGNALS,
        fixed=switches.fixed,
        enough=ENOUGH_RUNS,
    )


def switch(visit: Visit) -> Answer:
    name, to = visit.param("name"), visit.get("to")
    if to not in ("on", "off"):
        raise InvalidInput("a part is switched on or off")
    visit.part(Switches).set(name, on=to == "on")
    visit.visitor.renew()
    if name in FACULTIES:
        return visit.done(f"{FACULTIES[name].title} is {to}.", to=f"/map?part={name}#part")
    return visit.done(f"{name.capitalize()} is {to}.", to=f"/map#{name}")


ROUTES = [Page("/map", show), Action("/map/{name}/switch", switch)]
