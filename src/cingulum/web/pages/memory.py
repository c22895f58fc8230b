"""One memory: what it says, where it came from, how it changed, and all that a person can do to it."""

from collections.abc import Mapping, Sequence
from typing import cast, get_args

from starlette.responses import RedirectResponse

from cingulum.errors import Error, InvalidInput, NotFound
from cingulum.inside.memory import Memories
from cingulum.inside.review import Queue, ShownReview
from cingulum.inside.turns import Turns
from cingulum.records import MAX_TITLE_CHARACTERS, About, Changes, Kind, Memory, Saved, StoredTurn
from cingulum.reports import Erased
from cingulum.web import differences, fading
from cingulum.web.rendering import address, counted
from cingulum.web.routes import Action, Page
from cingulum.web.visit import Answer, Visit

FIELDS = ("title", "body", "kind", "about", "scope")
USES_SHOWN, QUOTES_SHOWN = 10, 20
STALE = "this memory changed while you were editing, so nothing was saved; check the form below, and save again"


def show(visit: Visit) -> Answer:
    found, memories = visit.brain.get(visit.param("id")), visit.part(Memories)
    if isinstance(found, StoredTurn):
        return RedirectResponse(visit.base + address("/conversation", id=found.session, turn=found.id), 303)
    dossier = memories.dossier(found.id)
    return visit.render(
        "memory.html",
        memory=dossier.profile.memory,
        dossier=dossier,
        history=memories.history(found.id, visit.number("version")),
        uses=visit.part(Turns).uses(found.id, USES_SHOWN),
        drawing=fading.draw(dossier.curve, visit.brain.clock()),
        status_days=visit.brain.settings.lifecycle.status_days,
        differences=differences.between,
    )


def edit(visit: Visit) -> Answer:
    """With `words`, the form holds the title and body of that earlier version."""
    memory = _memory(visit)
    worded = visit.part(Memories).version(memory.id, visit.number("words", memory.version))
    return _form(visit, memory, {name: _fields(worded)[name] for name in ("title", "body")})


def save(visit: Visit) -> Answer:
    memory = _memory(visit)
    shown = visit.part(Memories).version(memory.id, visit.number("version"))
    typed = {name: _plain(visit.get(name, was)) for name, was in _fields(shown).items()}
    changes = {name: value for name, value in typed.items() if value != _fields(shown)[name]}
    if not changes:
        return visit.done("Nothing was changed.", to=_page(memory))
    if _fields(shown) != _fields(memory):
        return _form(visit, memory, changes, problem=STALE, shown=shown, status=409)
    try:
        saved = visit.brain.review.correct(memory.id, **cast(Changes, changes))
    except InvalidInput as error:
        return _form(visit, memory, changes, problem=str(visit.told(error)), status=400)
    return visit.done(_outcome(saved), to=_page(memory), undo=[saved.operation])


def _form(
    visit: Visit,
    memory: Memory,
    typed: Mapping[str, str],
    *,
    problem: str = "",
    shown: Memory | None = None,
    status: int = 200,
) -> Answer:
    return visit.render(
        "memory_edit.html",
        status=status,
        problem=problem,
        memory=memory,
        shown=shown,
        values={**_fields(memory), **typed},
        kinds=get_args(Kind),
        abouts=get_args(About),
        longest_title=MAX_TITLE_CHARACTERS,
        differences=differences.between,
    )


def _fields(memory: Memory) -> dict[str, str]:
    return {name: _plain(getattr(memory, name)) for name in FIELDS}


def _plain(text: str) -> str:
    """A browser rewrites every line end, which is no change of the person's."""
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def _outcome(saved: Saved) -> str:
    said = ["Saved, and held in quarantine." if saved.outcome == "quarantined" else "Saved."]
    if saved.redacted:
        said.append("A secret was taken out.")
    if saved.replaced:
        said.append(f"It replaced {counted(len(saved.replaced), 'older memory', 'older memories')}.")
    return " ".join(said)


def verify(visit: Visit) -> Answer:
    memory, review = _as_shown(visit)
    return visit.done("Verified.", to=_page(memory), undo=[review.verify(memory.id)])


def pin(visit: Visit) -> Answer:
    memory, review = _as_shown(visit)
    return visit.done("Pinned. Agents are now always given it.", to=_page(memory), undo=[review.pin(memory.id)])


def unpin(visit: Visit) -> Answer:
    memory = _memory(visit)
    return visit.done("Unpinned.", to=_page(memory), undo=[visit.brain.review.unpin(memory.id)])


def forget(visit: Visit) -> Answer:
    memory = _memory(visit)
    return visit.done("Forgotten.", to=_page(memory), undo=[visit.brain.forget(memory.id)])


def bring_back(visit: Visit) -> Answer:
    memory = _memory(visit)
    return visit.done("Brought back.", to=_page(memory), undo=[visit.part(Memories).bring_back(memory.id)])


def undo(visit: Visit) -> Answer:
    memory, operation = _memory(visit), visit.need("operation")
    visit.part(Memories).check_undoable(memory.id, operation)
    undone = visit.brain.undo(operation)
    left = f", except for {counted(len(undone.skipped), 'item')} that changed since" if undone.skipped else ""
    return visit.done(f"The change was taken back{left}.", to=_page(memory), undo=[undone.operation])


def confirm_erase(visit: Visit) -> Answer:
    memory, memories = _memory(visit), visit.part(Memories)
    return visit.render(
        "memory_erase.html",
        memory=memory,
        replaced=memories.replaced(memory.id),
        turns=memories.turns(memory.sources[:QUOTES_SHOWN]),
    )


def erase(visit: Visit) -> Answer:
    memory = _memory(visit)
    if visit.get("confirmed") != memory.id:
        raise InvalidInput("erasing cannot be undone, so confirm it first; nothing was erased")
    rounds = [visit.brain.erase(memory.id)]
    if visit.get("with_turns") and rounds[0].quoted_by:
        rounds.append(visit.brain.erase(*rounds[0].quoted_by))
    return _erased(visit, rounds)


def erase_quotes(visit: Visit) -> Answer:
    if not (turns := visit.part(Memories).shelved(visit.need("turns").split())):
        raise NotFound("those messages are already gone")
    return _erased(visit, [visit.brain.erase(*turns)])


def _erased(visit: Visit, rounds: Sequence[Erased]) -> Answer:
    left = rounds[-1].quoted_by
    return visit.render(
        "memory_erased.html",
        count=sum(len(each.ids) for each in rounds),
        left=left,
        turns=visit.part(Memories).turns(left[:QUOTES_SHOWN]),
        out_of_reach=list(dict.fromkeys(str(visit.told(Error(it))) for each in rounds for it in each.out_of_reach)),
    )


def _memory(visit: Visit) -> Memory:
    """As it now stands, with any edit to its file taken in."""
    id = visit.part(Memories).get(visit.param("id")).id
    visit.brain.files._took_edits([id])
    return visit.part(Memories).get(id)


def _as_shown(visit: Visit) -> tuple[Memory, ShownReview]:
    """Nobody vouches for words that they have not seen."""
    memory = _memory(visit)
    return memory, visit.part(Queue).as_shown({memory.id: visit.number("version")})


def _page(memory: Memory) -> str:
    return f"/memories/{memory.id}"


ROUTES: list[Page | Action] = [
    Page("/memories/{id}", show),
    Page("/memories/{id}/edit", edit),
    Page("/memories/{id}/erase", confirm_erase),
    Action("/memories/{id}/edit", save),
    Action("/memories/{id}/verify", verify),
    Action("/memories/{id}/pin", pin),
    Action("/memories/{id}/unpin", unpin),
    Action("/memories/{id}/forget", forget),
    Action("/memories/{id}/bring-back", bring_back),
    Action("/memories/{id}/undo", undo),
    Action("/memories/{id}/erase", erase),
    Action("/erase-quotes", erase_quotes),
]
