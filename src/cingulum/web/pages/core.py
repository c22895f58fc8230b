"""What is always known. All the editors are one form, so that saving one loses nothing typed in another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from cingulum.errors import Error
from cingulum.inside.core import IDENTITY_FILE, Document, Documents, Stale, file_for, stamp_of
from cingulum.recall.pack import tokens
from cingulum.web.routes import Action, Page
from cingulum.web.visit import Answer, Visit

NEW = ""


@dataclass(frozen=True, slots=True)
class Draft:
    """What was typed over the text with this `stamp`, and why it was not saved."""

    text: str
    stamp: str
    problem: str = ""
    is_stale: bool = False


def show(visit: Visit) -> Answer:
    return _page(visit, {})


def save(visit: Visit) -> Answer:
    documents, saved, secrets, failed = visit.part(Documents), 0, list[str](), dict[str, Draft]()
    for file, draft in _changed(visit):
        try:
            secrets += documents.save(file or file_for(visit.get("name")), draft.text, draft.stamp)
            saved += 1
        except Stale as error:
            problem = "there is a document with that name; choose another" if file == NEW else str(error)
            failed[file] = replace(draft, problem=problem, is_stale=True)
        except Error as error:
            failed[file] = replace(draft, problem=str(visit.told(error)))
    left_out = f" Left out, since no secret is kept: {', '.join(dict.fromkeys(secrets))}." if secrets else ""
    if not failed:
        return visit.done(f"Saved.{left_out}" if saved else "Nothing had changed.", to="/core")
    problem = (
        f"Not {'everything was ' if saved else ''}saved. What you typed is still below, with the reason.{left_out}"
    )
    return _page(visit, failed, problem, 409 if all(each.is_stale for each in failed.values()) else 400)


def unpin(visit: Visit) -> Answer:
    operation = visit.brain.review.unpin(visit.need("id"))
    return visit.done("Unpinned. It is still remembered.", to="/core#pinned", undo=[operation])


def _changed(visit: Visit) -> Iterator[tuple[str, Draft]]:
    for file in dict.fromkeys(filter(None, visit.all("file"))):
        draft = Draft(visit.get(f"text:{file}"), visit.get(f"stamp:{file}"))
        if f"text:{file}" in visit.fields and stamp_of(draft.text) != draft.stamp:
            yield file, draft
    if visit.get("text").strip():
        yield NEW, Draft(visit.get("text"), stamp_of(""))


def _page(visit: Visit, drafts: Mapping[str, Draft], problem: str = "", status: int = 200) -> Answer:
    part = visit.part(Documents)
    documents, pinned = part.all(), part.pinned()
    documents |= {file: Document(file) for file in drafts if file != NEW and file not in documents}
    everywhere = sum(tokens(each.text) for each in pinned if not each.scope)
    try:
        cost = tokens(visit.brain.core.text())
    except Error:  # The file that cannot be read says so in its place.
        cost = everywhere + sum(each.tokens for each in documents.values())
    return visit.render(
        "core.html",
        status=status,
        problem=problem,
        here="/core",
        identity=documents.pop(IDENTITY_FILE),
        documents=list(documents.values()),
        drafts=drafts,
        name=visit.get("name") if drafts else "",
        pinned=[(each, tokens(each.text)) for each in pinned],
        cost=cost,
        budget=visit.brain.settings.perceive.core_budget,
    )


ROUTES: list[Page | Action] = [Page("/core", show), Action("/core", save), Action("/core/unpin", unpin)]
