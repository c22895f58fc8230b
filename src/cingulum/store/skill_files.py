"""The files of skills, by which they reach every machine that shares the record."""

from collections.abc import Collection, Mapping

from cingulum.store.entries import entry_digest
from cingulum.store.schema import entries, skill_files
from cingulum.store.store import Store
from cingulum.store.write import Write

# By path: the bytes, and whether it is executable.
Files = Mapping[str, tuple[bytes, bool]]


def held(store: Store) -> set[tuple[str, str]]:
    """Each skill's id with each of its versions."""
    return {(*row,) for row in store.rows(store.select(skill_files, *skill_files.c["skill", "version"]).distinct())}


def get(store: Store, skill: str, version: str) -> Files:
    rows = store.rows(store.select(skill_files).filter_by(skill=skill, version=version))
    return {row.path: (row.data, row.executable) for row in rows}


def put(write: Write, skill: str, version: str, files: Files) -> None:
    if not write.buried([entry_digest(skill)]):
        drop(write, skill, [version])
        rows = [{"path": path, "data": data, "executable": runs} for path, (data, runs) in files.items()]
        write.insert(skill_files, [{"skill": skill, "version": version, **row} for row in rows])


def drop(write: Write, skill: str, versions: Collection[str]) -> None:
    write.run(write.delete(skill_files).where(skill_files.c.skill == skill, skill_files.c.version.in_(versions)))


def erase_orphans(write: Write) -> None:
    write.run(write.delete(skill_files).where(skill_files.c.skill.not_in(write.select(entries, entries.c.id))))
