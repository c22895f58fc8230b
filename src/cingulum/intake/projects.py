"""A project's scope, from a stored alias: its git remote, else its common git folder, else its path."""

import os
import re
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from cingulum.cognition import scopes
from cingulum.intake.redaction import redact
from cingulum.store import catalogue
from cingulum.store.rows import digest
from cingulum.store.store import Store
from cingulum.store.write import Operation

_REMOTE = re.compile(r"""^\s*\[remote "([^"]+)"\][^\[]*?^\s*url\s*=\s*"?([^"\r\n]+)""", re.MULTILINE)
_ADDRESS = re.compile(r"(?:[a-z+]+://)?(?:[^/]*@)?([^/:]*)(?::\d+(?=/))?[:/]+([^?#]*)", re.IGNORECASE)
MAX_PROJECT_NAME = 60


@dataclass(frozen=True, slots=True)
class Project:
    """`aliases` runs from the surest to the least sure."""

    name: str
    aliases: tuple[str, ...]
    is_repository: bool


def normalise_remote(url: str) -> str:
    """One spelling for the HTTPS and SSH addresses of a repository, without credentials."""
    match = _ADDRESS.match(url.strip())
    return (f"{match[1]}/{match[2]}" if match else url).strip("/").removesuffix(".git").lower()


def identify(folder: str | None, remote: str | None = None, *, is_here: bool = True) -> Project | None:
    """The folder need not exist, and is not looked at unless it `is_here`. The home folder is no project."""
    path, git = Path(folder) if folder else None, None
    if is_here and path and path.is_absolute():
        path = Path(os.path.realpath(path))
        if git := _common_git_folder(path, *path.parents):
            remote = remote or _remote_of(git)
            if remote and (source := _cloned_from(Path(remote))):
                git, remote = source, _remote_of(source)
            path = git.parent if git.name == ".git" else git
    if path and path in (Path(os.path.realpath(Path.home())), Path(path.anchor)):
        path = git = None
    if not (remote or path):
        return None
    last_part = re.split(r"[/\\]", (normalise_remote(remote) if remote else str(path)).rstrip("/\\"))[-1]
    name = re.sub(r"[^\w.-]+", "-", redact(last_part).text).strip("-")[:MAX_PROJECT_NAME] or "project"
    places = {"remote": remote and normalise_remote(remote), "clone": git and _birthmark(git), "path": path}
    return Project(name, tuple(f"{kind}:{digest(str(at))}" for kind, at in places.items() if at), bool(git or remote))


def _birthmark(git: Path) -> str | None:
    """Tells this very clone from a later one in the same folder, by a file that git writes once."""
    description = git / "description"
    return f"{git} {description.stat().st_mtime_ns}" if description.is_file() else None


def _cloned_from(remote: Path) -> Path | None:
    """A clone of a folder on this machine is that folder's project, and not that of a repository further up."""
    return _common_git_folder(remote.parent if remote.name == ".git" else remote) if remote.is_absolute() else None


def _common_git_folder(*folders: Path) -> Path | None:
    """Of the first that has one. Read from git's files: starting git would cost more than the recall that follows."""
    try:
        for folder in folders:
            git = folder / ".git"
            if git.is_file():
                git = folder / git.read_text(encoding="utf-8").removeprefix("gitdir:").strip()
            if (git / "commondir").is_file():
                git /= (git / "commondir").read_text(encoding="utf-8").strip()
            if (git / "HEAD").is_file():
                return git.resolve()
    except (OSError, UnicodeError):
        return None  # A repository that we may not read is known by its path.
    return None


def _remote_of(git: Path) -> str | None:
    try:
        config = (git / "config").read_text(encoding="utf-8", errors="replace") if (git / "config").is_file() else ""
    except OSError:
        return None  # It is known by its path, then.
    remotes = dict(_REMOTE.findall(config))
    return remotes.get("origin") or next(iter(remotes.values()), None)


def scope_of_folder(store: Store, folder: Path, now: datetime) -> str:
    """Outside a repository, a folder has a scope only if an import or a coding agent gave it one."""
    project = identify(str(folder.absolute()))
    if project is None:
        return scopes.GLOBAL
    if project.is_repository:
        return scope_of(store, project, now)
    return catalogue.known_aliases(store).get(project.aliases[0], scopes.GLOBAL)


def scope_of(store: Store, project: Project, now: datetime) -> str:
    """The project's scope, which is named and stored the first time that it is asked for."""
    known = catalogue.known_aliases(store)
    if all(alias in known for alias in project.aliases):
        return known[project.aliases[0]]
    with store.write(Operation("alias", "brain", deliberate=False), now) as write:
        known = catalogue.known_aliases(write)
        scope = known.get(project.aliases[0]) or _inherited(project, known) or _unused(project.name, known)
        catalogue.add_aliases(write, [alias for alias in project.aliases if alias not in known], scope)
    return scope


def _inherited(project: Project, known: dict[str, str]) -> str | None:
    """A clone keeps its scope when its remote changes. A folder keeps it unless another repository takes its place."""
    for alias in project.aliases:
        if alias.startswith("clone:") and alias in known:
            return known[alias]
    scope = known.get(project.aliases[-1])
    return None if any(alias.startswith("remote:") and known[alias] == scope for alias in known) else scope


def _unused(name: str, known: dict[str, str]) -> str:
    taken = set(known.values())
    return next(each for number in count(1) if (each := name if number == 1 else f"{name}-{number}") not in taken)
