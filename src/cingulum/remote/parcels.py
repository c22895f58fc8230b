"""Files on their way to a server and back. They are read here, where their projects can be identified."""

import shutil
import stat
import tempfile
import zipfile
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import IO

from cingulum.errors import InvalidInput, StorageError
from cingulum.importers.formats import parcel
from cingulum.importers.items import Conversation, Document, Item, Note, Place, Said
from cingulum.importers.run import MAX_LISTED_PROBLEMS
from cingulum.importers.sources import Source, guesses
from cingulum.intake import projects
from cingulum.mind.skills import bundle
from cingulum.records import Problem, Progress
from cingulum.reports import Imported


class Packer:
    """Sessions in `private` stay on this machine. Without `scope_of`, no project is looked up."""

    def __init__(
        self, archive: zipfile.ZipFile, private: Collection[str], scope_of: Callable[[projects.Project], str] | None
    ) -> None:
        self._archive, self._private, self._scope_of = archive, private, scope_of
        self._places: dict[Place, Place] = {}
        self._names: dict[str, str] = {}
        self._left_out: set[str] = set()
        self._problems: list[Problem] = []
        self._guesses: list[str] = []
        self._files = 0

    def add(self, sources: Sequence[Source], skills: Sequence[Path], progress: Progress) -> None:
        total, done = sum(source.size for source in sources), 0
        for source in sources:
            self._files += 1
            self._add(source, f"{self._files:07}")
            progress("Reading", done := done + source.size, total)
        self._guesses += guesses(sources)
        refused = add_skills(self._archive, [each for place in skills for each in bundle.find(place)])
        self._problems += [Problem(place, None, f"the skill was refused: {why}") for place, why in refused.items()]

    def completed(self, report: Imported) -> Imported:
        """The server's report, in this machine's names, and with what was found here."""
        theirs = [self._at_home(each) for each in report.problems]
        report.problems = [*self._problems, *theirs][:MAX_LISTED_PROBLEMS]
        report.problem_count += len(self._problems)
        report.files, report.unchanged_files = self._files, 0
        report.hints += self._guesses
        if self._left_out:
            report.hints.append(f"Sessions left out as private: {len(self._left_out)}. `cingulum capture` lists them.")
        return report

    def _add(self, source: Source, number: str) -> None:
        problems = []
        self._names[number] = source.name
        with tempfile.TemporaryFile() as lines:
            for item in source.read():
                if isinstance(item, Problem):
                    problems.append(item)
                elif isinstance(item, Document):
                    lines.write(parcel.line(item))
                elif not isinstance(item, Conversation | Note | Said) or (isinstance(item, Said) and item.id):
                    # A brain's own export names its scopes, and the server must check its ids and marks itself.
                    with source.open() as file:
                        self._copy(file, f"{number}/{PurePath(source.name).name}")
                    return
                elif not self._is_private(item):
                    lines.write(parcel.line(self._placed(item)))
            self._problems += problems
            if lines.tell():
                lines.seek(0)
                self._copy(lines, f"{number}/parcel.jsonl")

    def _copy(self, file: IO[bytes], name: str) -> None:
        with self._archive.open(name, "w", force_zip64=True) as member:
            shutil.copyfileobj(file, member)

    def _is_private(self, item: Item) -> bool:
        talk = item.conversation if isinstance(item, Said) else item
        if is_private := isinstance(talk, Conversation) and talk.id in self._private:
            self._left_out.add(getattr(talk, "id", ""))
        return is_private

    def _placed(self, item: Conversation | Note | Said) -> Conversation | Note | Said:
        if isinstance(item, Said):
            return replace(item, conversation=replace(item.conversation, place=self._place(item.conversation.place)))
        return replace(item, place=self._place(item.place))

    def _place(self, place: Place) -> Place:
        if place not in self._places:
            project = None if place.scope is not None else projects.identify(place.folder, place.remote)
            home = self._scope_of(project) if project and self._scope_of else None
            self._places[place] = Place(scope=place.scope, home=home)
        return self._places[place]

    def _at_home(self, problem: Problem) -> Problem:
        return replace(problem, file=self._names.get(PurePath(problem.file).parent.name, problem.file))


def add_skills(archive: zipfile.ZipFile, found: Sequence[bundle.Candidate]) -> dict[str, str]:
    """Gives the reason for each that could not be read."""
    refused = {}
    for number, each in enumerate(found):
        try:
            files = {**each.read(), **({bundle.ID_FILE: bundle.File(each.id.encode())} if each.id else {})}
        except InvalidInput as error:
            refused[each.place] = str(error)
            continue
        for name, file in files.items():
            member = zipfile.ZipInfo(f"skills/{number}/{each.folder_name.lstrip('.') or 'skill'}/{name}")
            member.external_attr = (stat.S_IFREG | (0o755 if file.executable else 0o644)) << 16
            archive.writestr(member, file.data, zipfile.ZIP_DEFLATED)
    return refused


def unpack(file: IO[bytes], folder: Path) -> None:
    """`extract` keeps every member inside the folder."""
    try:
        with zipfile.ZipFile(file) as archive:
            folder.mkdir(parents=True, exist_ok=True)
            for member in archive.infolist():
                path = Path(archive.extract(member, folder))
                if member.external_attr >> 16 & stat.S_IXUSR:
                    path.chmod(path.stat().st_mode | stat.S_IXUSR)
    except zipfile.BadZipFile as error:
        raise StorageError("the server sent a damaged archive") from error
    except OSError as error:
        raise StorageError(f"cannot write in {folder}: {error.strerror or error}") from error
