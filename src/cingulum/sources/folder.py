"""A folder of documents, or one document."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cingulum.importers import entries, selection
from cingulum.records import Problem
from cingulum.sources.documents import HTML_SUFFIXES, Document, Listing, SourceUnavailable, passages

SUFFIXES = selection.NOTE_SUFFIXES | HTML_SUFFIXES


def read(location: str, *, held_any: bool) -> Iterator[Listing]:
    root, problems, documents = Path(location), list[Problem](), []

    def failed(error: OSError) -> None:
        problems.append(Problem(str(error.filename), None, f"cannot be read: {error.strerror}"))

    if not root.exists():
        raise SourceUnavailable(f"{root} is missing")
    paths = [root] if root.is_file() else []
    for parent, folders, files in () if paths else os.walk(root, onerror=failed):
        here = Path(parent)
        # A brain, this one above all, is not a folder of documents.
        is_brain = "brain.db" in files
        folders[:] = [] if is_brain else sorted(each for each in folders if selection.wants_folder(here / each))
        paths += [] if is_brain else filter(_is_document, (here / each for each in sorted(files)))
    for path in paths:
        try:
            entry = entries.on_disk(path)
        except OSError as error:
            failed(error)
        else:
            name = os.fsencode(path.relative_to(root)).hex()
            documents.append(Document(name=name, where=str(path), stamp=entry.stamp, read=partial(passages, entry)))
    # This is how a disk that is not mounted looks.
    if not documents and (held_any or problems):
        cause = problems[0].message if problems else "holds no documents now; is it mounted?"
        raise SourceUnavailable(f"{root} {cause}")
    yield Listing(documents, whole=not problems, problems=problems)


def _is_document(path: Path) -> bool:
    """A link may lead out of the folder that the person named."""
    is_wanted = path.suffix.lower() in SUFFIXES and not path.name.startswith((".", "~$"))
    return is_wanted and not os.path.islink(path) and (os.path.isfile(path) or not os.path.lexists(path))  # noqa: PTH113, PTH114
