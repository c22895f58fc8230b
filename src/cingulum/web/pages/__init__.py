"""One module for each page."""

from cingulum.web.pages import (
    chat,
    conversations,
    core,
    graph,
    importing,
    map,
    memory,
    plans,
    review,
    search,
    skills,
    sleep,
    undo,
)
from cingulum.web.routes import Action, Page

_MODULES = (chat, conversations, core, graph, importing, map, memory, plans, review, search, skills, sleep, undo)
ROUTES: list[Page | Action] = [route for module in _MODULES for route in module.ROUTES]
