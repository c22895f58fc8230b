"""Print the counts as a Markdown table."""

import argparse
import logging
import signal
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from benchmarks.guarantees.kills import disks, races
from benchmarks.guarantees.kills.disks import PAGE
from benchmarks.guarantees.kills.scenes import SCENES
from benchmarks.guarantees.kills.trials import Trials

# Bytes left on the disk, or allowed to a file: from none to enough for any of the operations.
ROOMS = (0, 300, *(PAGE * pages for pages in (1, 3, 8, 14, 22, 32, 48, 72, 110, 170, 400)))
RACES = 10


def _count(trials: Iterable[tuple[str, Callable[[], object]]], failures: list[str]) -> str:
    survived = tried = 0
    for label, trial in trials:
        try:
            was_reached = trial() is not False
        except Exception as error:  # noqa: BLE001
            failures.append(label)
            print(f"{label}: {error!r}", file=sys.stderr, flush=True)
            tried += 1
        else:
            survived, tried = survived + was_reached, tried + was_reached
    return f"{survived} of {tried}" if tried else "not run"


def _row(name: str, scratch: Path, every: int, failures: list[str]) -> list[str]:
    trials = Trials(name, scratch / "steps")
    steps = list(enumerate(trials.steps()))
    columns: list[list[tuple[str, Callable[[], object]]]] = [
        [(f"{name}: {blow} at step {at}, {step}", partial(trials.strike, at, blow)) for at, step in steps]
        for blow in ("kill", "fail")
    ]
    with disks.small_disk(scratch / "disk") as disk:
        on_disk = disk and Trials(name, scratch / "full", disk)
        columns.append(
            [(f"{name}: {room} free", partial(on_disk.endure, partial(disks.filled, disk, room))) for room in ROOMS]
            if on_disk and disk
            else []
        )
        for dying_of in (None, signal.SIGXFSZ):
            limit = partial(disks.size_limit, fatal=bool(dying_of))
            columns.append(
                [
                    (f"{name}: files of {room}, {dying_of}", partial(trials.endure, partial(limit, room), dying_of))
                    for room in ROOMS
                ]
            )
        racing = range(RACES if name in ("first open", "migration") else 0)
        columns.append([(f"{name}: race", partial(races.race, name, scratch / f"race-{each}")) for each in racing])
        return [_count(column[every // 2 :: every], failures) for column in columns]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("operations", nargs="*", default=list(SCENES), help=", ".join(SCENES))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run only every Nth trial")
    options = parser.parse_args()
    logging.disable()
    failures: list[str] = []
    print("| Operation | Killed | Failed | Disk full | File size limit | Killed by that limit | Races |")
    print("|---" * 7 + "|")
    for name in options.operations:
        with tempfile.TemporaryDirectory() as scratch:
            print(f"| {name} | {' | '.join(_row(name, Path(scratch), options.every, failures))} |", flush=True)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
