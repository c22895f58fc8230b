"""Strike one operation at one step, and judge the brain that is left."""

import logging
import shutil
import signal
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path

import cingulum
from benchmarks.guarantees.kills import checks
from benchmarks.guarantees.kills.scenes import SCENES, SECRET, opened
from benchmarks.guarantees.kills.steps import Blow, Child, Steps

# Left in the index, to show that a write which fails does not cost all the vectors.
SPARED = "spared"
Trouble = Callable[[], AbstractContextManager[object]]


class Trials:
    """Each trial starts from a copy of one brain. A trial that fails raises AssertionError."""

    def __init__(self, name: str, scratch: Path, ground: Path | None = None) -> None:
        """The copies are made in `ground`, which may be another disk."""
        self._name, self.scene = name, SCENES[name]
        self._seed, self._ground = scratch / "seed", (ground or scratch) / "trial"
        self.folder = self._ground / "brain"
        self.scene.prepare(self._seed / "brain")
        for build in self._seed.glob("brain/index/*/*-*"):
            (build / SPARED).touch()
        self._before = checks.state(self._seed / "brain")
        with self.fresh():
            with opened(self.folder) as brain:
                if self.scene.act:
                    self.scene.act(brain)
            self._after = checks.state(self.folder)
            assert self._after != self._before, "the operation changes nothing"
            self.judge()

    @contextmanager
    def fresh(self) -> Iterator[None]:
        shutil.rmtree(self._ground, ignore_errors=True)
        shutil.copytree(self._seed, self._ground)
        with self.scene.staged():
            yield

    def steps(self) -> list[str]:
        with self.fresh():
            return list(Child(partial(self._struck, None, "fail")).result().seen)

    def strike(self, at: int, blow: Blow) -> bool:
        """False if the run ended before that step, as when a background thread had done some of the work."""
        with self.fresh():
            steps = Child(partial(self._struck, at, blow)).result(dying_of=signal.SIGKILL if blow == "kill" else None)
            self.judge()
        return steps is None or bool(steps.struck)

    def endure(self, trouble: Trouble, dying_of: int | None = None) -> str:
        """How the operation ended: "done", "refused" or "died"."""
        with self.fresh():
            refused = Child(partial(self._suffer, trouble)).result(dying_of=dying_of)
            self.judge()
        return "died" if refused is None else "refused" if refused else "done"

    def _struck(self, at: int | None, blow: Blow) -> Steps:
        steps = Steps(self.folder, at, blow)

        @contextmanager
        def armed() -> Iterator[None]:
            steps.armed = True
            try:
                yield
            finally:
                steps.armed = False

        self._suffer(armed)
        return steps

    def _suffer(self, trouble: Trouble) -> bool:
        """In a child: do the operation in trouble, and go on with the same brain after it. True if it was refused."""
        logging.disable()
        act, refused = self.scene.act, False
        with ExitStack() as stack:
            brain = stack.enter_context(opened(self.folder)) if act else None
            try:
                with trouble():
                    if act and brain:
                        act(brain)
                    else:
                        brain = stack.enter_context(opened(self.folder))
            except cingulum.Error as error:
                refused = True
                assert str(error) and "\n" not in str(error) and "None" not in str(error), f"unclear: {error}"
            if not refused and self.scene.atomic:
                assert checks.state(self.folder) == self._after, "it was acknowledged, and is not in the record"
            if brain:
                if not act:  # Or else a recall would take in the edits that are left, and change the record.
                    brain.files.sync()
                checks.recall_agrees(brain)
                brain._desk.store.try_writing()
        return refused

    def judge(self) -> None:
        folder, scene, before, after = self.folder, self.scene, self._before, self._after
        self._is_between(checks.state(folder))
        with opened(folder) as brain:
            now = checks.state(folder)
            checks.files_agree(folder)
            if self._name == "erase" and now == after:
                Child(partial(checks.no_copy, folder, SECRET)).result()  # Reading here would drop SQLite's locks.
            checks.recall_agrees(brain)
            assert not brain.files.problems(), brain.files.problems()
            if scene.act and (now == before or not scene.atomic):
                scene.act(brain)
            now = checks.state(folder)
            assert now == after, f"doing it again lacks {list(after - now)}, and adds {list(now - after)}"
            checks.files_agree(folder)
            checks.archives_are_whole(folder)
            if self._name == "remember":  # What the blow left half written must not outlive an erase.
                brain.erase(*(each.id for each in brain.memories() if SECRET in each.title))
        assert self._name == "first open" or any(folder.rglob(SPARED)), "the index was thrown away"
        if self._name in ("remember", "erase"):
            checks.no_copy(folder, SECRET)

    def _is_between(self, now: checks.State) -> None:
        before, after = self._before, self._after
        if self.scene.atomic:
            assert now in (before, after), f"neither before nor after: {list((now - after) + (after - now))}"
        else:
            assert not (lost := (before & after) - now), f"lost: {list(lost)}"
            # A session's count of turns grows with each part.
            strange = [row for row in now - (before | after) if row[0] != "sessions"]
            assert not strange, f"neither before nor after: {strange}"
