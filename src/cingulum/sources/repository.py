"""A repository's commit messages and committed docs. Git is never started, so no hook or helper of its own runs."""

import io
import re
import stat
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import PurePosixPath

from dulwich import errors
from dulwich.object_store import iter_tree_contents
from dulwich.objects import Commit, ObjectID
from dulwich.repo import Repo, UnsupportedExtension, UnsupportedVersion

from cingulum.errors import InvalidInput
from cingulum.importers import selection
from cingulum.importers.entries import Entry
from cingulum.importers.items import Note
from cingulum.importers.notes import state
from cingulum.sources.documents import Document, Listing, SourceUnavailable, passages

# Some years of a busy project. Older commits that were once read are kept.
MOST_COMMITS = 2000
# They name other people, and say nothing of the change.
_TRAILER = re.compile(r"^(?:[\w-]+-by|cc|change-id): .*\n?", re.IGNORECASE | re.MULTILINE)
_NOT_DOCS = re.compile(r"licen[sc]e|copying|notice|authors|contributors", re.IGNORECASE)
_NOT_OURS = frozenset({"vendor", "third_party", "testdata", "fixtures"})
_DAMAGE = (
    *(errors.NotGitRepository, errors.FileFormatException, errors.ChecksumMismatch, errors.MissingCommitError),
    *(errors.ApplyDeltaError, UnsupportedVersion, KeyError, ValueError, zlib.error),
)


def read(location: str, cursor: tuple[str, ...]) -> Iterator[Listing]:
    try:
        with Repo(location) as repository:
            if b"HEAD" not in repository.refs.as_dict():
                raise SourceUnavailable(f"{location} has no commit on its current branch")
            if (head := (repository.head().decode(),)) == cursor:
                return
            commits = [each.commit for each in repository.get_walker(max_entries=MOST_COMMITS)]
            is_cut = len(commits) == MOST_COMMITS or repository.get_shallow()
            documents = [*_docs(repository, location, commits[0]), *map(partial(_message, location), commits[::-1])]
            horizon = min(_time(each.commit_time) for each in commits) if is_cut else None
            yield Listing(documents, head, whole=True, horizon=horizon)
    except UnsupportedExtension as error:
        raise SourceUnavailable(f"{location} uses git's extension {error.extension}, which cannot be read") from error
    except _DAMAGE as error:
        raise SourceUnavailable(f"{location} is missing, or is not a git repository that can be read") from error


def _time(seconds: int) -> datetime:
    return datetime.fromtimestamp(min(max(seconds, 0), 2**32), UTC)


def _message(location: str, commit: Commit) -> Document:
    def said() -> Iterator[Note]:
        try:
            message = commit.message.decode((commit.encoding or b"utf-8").decode(), "replace")
        except (LookupError, UnicodeError):
            message = commit.message.decode(errors="replace")
        subject, _, body = message.strip().partition("\n\n")
        body = _TRAILER.sub("", body).strip()
        if subject and (body or len(commit.parents) < 2):
            yield from state(
                Note("", "", kind="event", about="project", at=_time(commit.author_time)), body, title=subject
            )

    id = commit.id.decode()
    return Document(name=id, where=f"{location}@{id[:12]}", stamp=id, read=said, dated=_time(commit.commit_time))


def _docs(repository: Repo, location: str, head: Commit) -> Iterator[Document]:
    def in_file(path: PurePosixPath, id: ObjectID) -> Iterator[Note]:
        try:
            data = repository[id].as_raw_string()
        except _DAMAGE:
            raise InvalidInput("is damaged, or is not in this clone") from None
        at = _time(head.commit_time)
        return passages(Entry(path=path, size=len(data), stamp="", modified=at, open=lambda: io.BytesIO(data)))

    for name, mode, id in iter_tree_contents(repository.object_store, head.tree):
        if stat.S_ISREG(mode) and _is_doc(path := PurePosixPath(name.decode(errors="replace"))):
            where = f"{location}/{path}"
            yield Document(name=f"/{name.hex()}", where=where, stamp=id.decode(), read=partial(in_file, path, id))


def _is_doc(path: PurePosixPath) -> bool:
    """Outside the docs, a .txt is more often a list of requirements or a build script."""
    suffix = path.suffix.lower()
    if suffix in ("", ".txt"):
        is_prose = path.stem.lower() == "readme" or bool(suffix and {"doc", "docs"} & set(path.parts))
    else:
        is_prose = suffix in selection.NOTE_SUFFIXES
    is_ours = all(map(selection.wants_folder, path.parents)) and _NOT_OURS.isdisjoint(path.parts)
    return is_prose and is_ours and not _NOT_DOCS.fullmatch(path.stem)
