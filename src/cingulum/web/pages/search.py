"""The home page: search, the newest memories, and adding one."""

import re
from typing import Any, get_args

from cingulum.cognition.scopes import EVERY, GLOBAL
from cingulum.errors import InvalidInput
from cingulum.inside.search import Filters, Finder
from cingulum.inside.timeline import Key
from cingulum.intake import gate
from cingulum.records import MAX_TITLE_CHARACTERS, Kind, Label, Saved, State
from cingulum.web import reasons
from cingulum.web.pages.conversations import NONE
from cingulum.web.rendering import counted
from cingulum.web.routes import Action, Page
from cingulum.web.visit import Answer, Visit

FILTERS = ("scope", "kind", "label", "since", "until", "as_of")
DRAFT = ("title", "body", "kind", "scope")
_KEY = re.compile(r"(-?[0-9]{1,15})_([0-9]{1,15})")


def home(visit: Visit) -> Answer:
    finder, query, filters = visit.part(Finder), visit.get("q"), _filters(visit)
    state: State = gate.choice(visit.get("state") or "current", State, "the state")
    results = finder.search(query, filters) if query.strip() else None
    listing = None if results else finder.newest(filters, state, _before(visit))
    chosen = {name: visit.get(name).strip() for name in FILTERS}
    # A date field shows only this spelling, and the address may hold words such as "last week".
    dates = {"since": filters.since, "until": filters.until, "as_of": filters.as_of}
    return visit.render(
        "search.html",
        query=query,
        chosen=chosen,
        days={name: moment.date().isoformat() if moment else "" for name, moment in dates.items()},
        filters=filters,
        state=state,
        results=results,
        listing=listing,
        charts=reasons.charts([item.hit.why for item in results.items if item.hit]) if results else [],
        is_paged=bool(visit.get("before")),
        is_empty=finder.is_empty(),
        scopes=sorted({*finder.scopes(), filters.scope} - {EVERY}),
        none_chosen=NONE,
        labels=get_args(Label),
        **_form(dict.fromkeys(DRAFT, "")),
    )


def _filters(visit: Visit) -> Filters:
    scope, kind, label = (visit.get(name).strip() for name in ("scope", "kind", "label"))
    return Filters(
        scope=GLOBAL if scope == NONE else scope or EVERY,
        kind=gate.choice(kind, Kind, "the kind") if kind else None,
        label=gate.choice(label, Label, "the label") if label else None,
        since=visit.date("since"),
        until=visit.date("until", end=True),
        as_of=visit.date("as_of", end=True),
    )


def _before(visit: Visit) -> Key | None:
    if not (text := visit.get("before")):
        return None
    if not (key := _KEY.fullmatch(text)):
        raise InvalidInput("that is no place in the list; start again from the newest")
    return int(key[1]), int(key[2])


def _form(draft: dict[str, str]) -> dict[str, Any]:
    return {"draft": draft, "kinds": get_args(Kind), "longest_title": MAX_TITLE_CHARACTERS}


def add(visit: Visit) -> Answer:
    draft = {name: visit.get(name).strip() for name in DRAFT}
    try:
        kind = gate.choice(draft["kind"], Kind, "the kind") if draft["kind"] else None
        saved = visit.brain.remember(draft["title"], draft["body"], kind=kind, scope=draft["scope"], origin="person")
    except InvalidInput as error:
        return visit.render("search_add.html", status=400, problem=str(visit.told(error)), **_form(draft))
    return visit.done(_outcome(saved), to="/", undo=[saved.operation])


def _outcome(saved: Saved) -> str:
    said = [{"duplicate": "That was known already.", "quarantined": "Held for review."}.get(saved.outcome, "Added.")]
    if saved.redacted:
        said.append("A secret was taken out.")
    if saved.replaced:
        said.append(f"It replaced {counted(len(saved.replaced), 'older memory', 'older memories')}.")
    return " ".join(said)


ROUTES: list[Page | Action] = [Page("/", home), Action("/memories", add)]
