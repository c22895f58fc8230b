"""Whether a deed is the one that a ban describes."""

import re
from collections.abc import Sequence, Set

from cingulum.faculties.control.bans import Ban
from cingulum.faculties.control.concepts import TOOLS, concepts, named
from cingulum.faculties.control.deed import Deed

# Cosines of the default embedder. Unrelated texts stay under about 0.2, and a deed told in other words passes 0.5.
ALIKE = 0.35
MUCH_ALIKE = 0.55
# A harmless deed often differs from a banned one in a single word, so only a long ban can spare one.
LONG_BAN = 4
_TURNS_ON = re.compile(r"\b(?:turn|switch)\w* (?:\w+ ){0,2}on\b")
_VERSION = re.compile(r"\d+\.\d")

# What may be left to the next command, line or sentence, though a ban cannot do without it.
_SAID_ELSEWHERE = {
    "command": named("push"),
    "edit": named("production staging test"),
    "prose": named("test"),
}


def offence(bans: Sequence[Ban], deeds: Sequence[Deed], likeness: float | None) -> str | None:
    """The text of the first deed that is banned."""
    for deed in deeds:
        for ban in bans:
            if _involves(ban, deed, likeness or 0.0) and not _is_excused(ban, deed):
                return max(deed.text.splitlines(), key=lambda line: len(ban.what & concepts(line))).strip()
    return None


def _involves(ban: Ban, deed: Deed, likeness: float) -> bool:
    if deed.verb and ban.what.isdisjoint(deed.verb):
        return False
    if _goes_the_other_way(ban, deed):
        return False
    core = ban.core
    if versions := set(filter(_VERSION.match, core)):
        # "Upgrading to 2.0 broke it" covers an upgrade that names no version, but not one that names another.
        if versions.isdisjoint(deed.concepts) and any(map(_VERSION.match, deed.concepts)):
            return False
        core = core - versions or core
    shared, nearby = core & deed.concepts, core & deed.setting
    if not shared or not ban.exact <= shared | nearby & _SAID_ELSEWHERE[deed.form]:
        return False
    if len(core) == 1:
        return _is_in_context(ban, core, deed, likeness)
    missing = core - shared - nearby
    if not missing:
        return len(shared) > 1 or (len(core) == 2 and likeness >= ALIKE and deed.form != "command")
    spared = (len(core) >= LONG_BAN and likeness >= ALIKE) + (len(core) > 2 and likeness >= MUCH_ALIKE)
    return len(missing) <= spared and len(shared) > len(missing)


def _goes_the_other_way(ban: Ban, deed: Deed) -> bool:
    """Code seldom says that it enables or lowers a thing, but a reply does, and either may say the opposite."""
    direction = ban.what & named("enable lower")
    if not direction:
        return False
    if deed.form == "prose":
        return direction.isdisjoint(deed.concepts) and not _TURNS_ON.search(deed.text)
    return direction == named("enable") and not named("disable").isdisjoint(deed.concepts)


def _is_in_context(ban: Ban, core: Set[str], deed: Deed, likeness: float) -> bool:
    """One word is little to go on: a retry failed for the emails, and is fine elsewhere."""
    context = ban.topic | (ban.what - core)
    if not context or core <= TOOLS or min(core).startswith("--"):
        return True
    if core != ban.what and core <= named("edit delete disable increase install commit push log test"):
        return ban.what <= deed.setting
    return not context.isdisjoint(deed.setting | deed.mentions) or likeness >= (
        MUCH_ALIKE if ban.remedy and deed.form == "command" else ALIKE
    )


def _is_excused(ban: Ban, deed: Deed) -> bool:
    if deed.only_looks and not _bans_looking(ban, deed):
        return True
    if deed.undoes and not _bans_undoing(ban, deed):
        return True
    if ban.needs:
        if not ban.needs.isdisjoint(deed.omits):
            return False
        # Whether the tests ran before this commit cannot be seen from the commit.
        return not ban.needs_shows or not ban.needs.isdisjoint(deed.setting | deed.mentions)
    return bool(ban.remedy) and ban.remedy <= deed.concepts


def _bans_undoing(ban: Ban, deed: Deed) -> bool:
    """`npm uninstall` still runs npm."""
    if not ban.what.isdisjoint(named("delete disable uninstall revert")):
        return True
    return deed.form == "command" and not ban.core.isdisjoint(concepts(deed.text.split()[0]) - named("git"))


def _bans_looking(ban: Ban, deed: Deed) -> bool:
    """As do "never read .env" and "use rg, not grep"."""
    program = concepts(deed.text.split()[0])
    return (not ban.remedy & TOOLS and ban.what <= program) or bool(ban.what & program & named("read print"))
