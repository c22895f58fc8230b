import signal
from functools import partial

import pytest

from benchmarks.guarantees.kills import disks
from benchmarks.guarantees.kills.trials import Trials

PLENTY = 4_000_000


@pytest.mark.slow
@pytest.mark.parametrize("name", ["remember", "erase"])
def test_a_full_disk_refuses_clearly_and_the_brain_goes_on_once_there_is_room(name, tmp_path):
    with disks.small_disk(tmp_path / "disk") as disk:
        if disk is None:
            pytest.skip("mounting a small disk is not allowed here")
        trials = Trials(name, tmp_path, disk)
        ends = [trials.endure(partial(disks.filled, disk, room)) for room in (0, 48 * disks.PAGE, PLENTY)]
    assert (ends[0], ends[-1]) == ("refused", "done")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["import", "first open"])
def test_a_limit_on_the_size_of_files_refuses_or_kills_and_nothing_is_lost(name, tmp_path):
    trials, size = Trials(name, tmp_path), 14 * disks.PAGE
    assert trials.endure(partial(disks.size_limit, size)) == "refused"
    assert trials.endure(partial(disks.size_limit, size, fatal=True), signal.SIGXFSZ) == "died"
