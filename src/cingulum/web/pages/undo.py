"""The Undo button of every notice."""

from cingulum.errors import InvalidInput
from cingulum.web.rendering import counted
from cingulum.web.routes import Action, Page
from cingulum.web.visit import Answer, Visit


def undo(visit: Visit) -> Answer:
    if not (operations := visit.all("operation")):
        raise InvalidInput("there is nothing to undo")
    skipped = sum(len(visit.brain.undo(each).skipped) for each in reversed(operations))
    return visit.done(f"Undone, except for {counted(skipped, 'item')} that changed since." if skipped else "Undone.")


ROUTES: list[Page | Action] = [Action("/undo", undo)]
