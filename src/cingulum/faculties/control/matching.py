"""Whether a deed is the one that a ban describes."""

from collections.abc import Sequence

from cingulum.faculties.control.bans import Ban
from cingulum.faculties.control.concepts import TOOLS, concepts, named
from cingulum.faculties.control.deed import Deed

# A deed rarely has every word of a ban. Two thirds will do, or half when the two texts are alike in meaning.
ENOUGH = 0.66
ENOUGH_WHEN_ALIKE = 0.5
# Cosines of the default embedder: unrelated texts stay under about 0.2.
ALIKE = 0.35


def offence(bans: Sequence[Ban], deeds: Sequence[Deed], likeness: float | None) -> str | None:
    """The text of the first deed that is banned."""
    alike = likeness is not None and likeness >= ALIKE
    for deed in deeds:
        for ban in bans:
            if _involves(ban, deed, alike) and not _is_excused(ban, deed):
                return _quote(ban, deed)
    return None


def _involves(ban: Ban, deed: Deed, alike: bool) -> bool:
    shared = ban.what.intersection(deed.concepts)
    # A sentence may leave to its neighbours where the thing is done, but a command names its own target.
    nearby = shared if deed.form == "command" else ban.what.intersection(deed.setting)
    if not shared or not ban.exact <= (shared | nearby & named("production staging test")):
        return False
    on_topic = alike or not ban.topic.isdisjoint(deed.setting)
    if len(ban.what) == 1:
        return on_topic or not ban.topic or shared <= TOOLS or min(shared).startswith("--")
    if len(shared) < 2:
        return False
    share = len(nearby | shared) / len(ban.what)
    return share >= (ENOUGH_WHEN_ALIKE if alike and ban.exact else ENOUGH)


def _is_excused(ban: Ban, deed: Deed) -> bool:
    if deed.only_looks and not _bans_looking(ban, deed):
        return True
    if deed.undoes and ban.what.isdisjoint(named("delete")):
        return True
    if ban.needs:
        if not ban.needs.isdisjoint(deed.omits):
            return False
        # Whether the tests ran before this commit cannot be seen from the commit.
        return not ban.needs_shows or not ban.needs.isdisjoint(deed.setting)
    return bool(ban.remedy) and ban.remedy <= deed.concepts


def _bans_looking(ban: Ban, deed: Deed) -> bool:
    """ "Never read .env", or "use rg, not grep"."""
    program = concepts(deed.text.split()[0])
    return ban.what <= program or bool(ban.what & program & named("read print"))


def _quote(ban: Ban, deed: Deed) -> str:
    lines = deed.text.splitlines()
    return max(lines, key=lambda line: len(ban.what & concepts(line))).strip()
