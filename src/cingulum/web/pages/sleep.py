"""Last night's sleep, and the nights before it."""

from cingulum.errors import Error, NotFound
from cingulum.inside.nights import Night, Nights, Summary
from cingulum.web.routes import Action, Page
from cingulum.web.visit import Answer, Visit


def show(visit: Visit) -> Answer:
    serial = visit.number("night") or None
    nights, night = visit.part(Nights).latest(serial)
    if serial and night is None:
        raise NotFound("that night is no longer kept")
    return _page(visit, nights, night)


def sleep(visit: Visit) -> Answer:
    slept = visit.brain.sleep(force=bool(visit.get("force")))
    said = "Sleep stopped itself." if slept.stopped else "Cingulum has slept."
    return visit.done(said, to="/sleep", undo=[slept.operation])


def preview(visit: Visit) -> Answer:
    """An action, though it changes nothing: it takes as long as a night, and no other can run meanwhile."""
    night = visit.part(Nights).foreseen(visit.brain.sleep(dry_run=True))
    return _page(visit, visit.part(Nights).latest()[0], night)


def _page(visit: Visit, nights: list[Summary], night: Night | None) -> Answer:
    """A night's sentences may quote a failure, which on a server must not name its paths."""
    return visit.render("sleep.html", nights=nights, night=night, told=lambda words: visit.told(Error(words)))


ROUTES: list[Page | Action] = [Page("/sleep", show), Action("/sleep", sleep), Action("/sleep/preview", preview)]
