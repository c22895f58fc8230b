"""The graph round a memory or an entity, and ways into it."""

from cingulum.inside.graph import Graph
from cingulum.web.graph_layout import lay_out
from cingulum.web.routes import Page
from cingulum.web.visit import Answer, Visit


def show(visit: Visit) -> Answer:
    graph, only, after = visit.part(Graph), visit.get("only"), visit.get("after")
    if memory := visit.get("memory"):
        around = graph.of_memory(memory, only, after)
    elif entity := visit.get("entity"):
        around = graph.of_entity(entity, only, after)
    else:
        name = visit.get("name").strip()
        named, linked = (graph.find(name), []) if name else (graph.often_named(), graph.well_linked())
        return visit.render("graph_start.html", name=name, named=named, linked=linked)
    return visit.render("graph.html", around=around, drawing=lay_out(around.groups), only=only)


ROUTES = [Page("/graph", show)]
