"""Where machines share a record, each one's snapshots of the skills are copies of those in it."""

from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager

from cingulum.intake.desk import Desk
from cingulum.mind.skills.bundle import File, Files
from cingulum.mind.skills.disk import Disk
from cingulum.mind.skills.standing import Card
from cingulum.store import skill_files
from cingulum.store.write import Write


class Sharing:
    def __init__(self, desk: Desk, disk: Disk) -> None:
        self._desk = desk
        self._disk = disk

    def exchange(self, cards: Iterable[Card]) -> None:
        """Fetch the versions that this machine lacks, and hand in those that the record does, as after a move."""
        wanted = [(card.id, version) for card in cards for version, _ in card.history]
        held = skill_files.held(self._desk.store) if wanted else set()
        for id, version in wanted:
            is_here = self._disk.has(id, version)
            if (id, version) not in held and is_here:
                self.hand_in(id, version, self._disk.snapshot(id, version))
            elif (id, version) in held and not is_here and (files := skill_files.get(self._desk.store, id, version)):
                self._disk.keep(id, {path: File(*file) for path, file in files.items()})

    def hand_in(self, id: str, version: str, files: Files) -> None:
        with self._writing() as write:
            skill_files.put(write, id, version, files)

    def drop(self, id: str, versions: Collection[str]) -> None:
        if versions:
            with self._writing() as write:
                skill_files.drop(write, id, versions)

    def _writing(self) -> AbstractContextManager[Write]:
        return self._desk.store.write(self._desk.operation("share skill", deliberate=False), self._desk.clock())
