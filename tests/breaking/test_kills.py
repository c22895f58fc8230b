"""A seeded sample of `python -m benchmarks.guarantees.kills`, and the steps at which it has found faults."""

import random

import pytest

from benchmarks.guarantees.kills import checks
from benchmarks.guarantees.kills.scenes import SCENES, SECRET, opened
from benchmarks.guarantees.kills.trials import Trials

# The blow, and words of the step. Of several such steps, the last is struck.
ONCE_FATAL = {
    "remember": [("kill", "set the counter terms"), ("kill", "set the counter pieces"), ("fail", "tantivy commit")],
    "record": [("fail", "commit")],
    "undo": [("kill", "write /memories/INDEX.md")],
    "import": [("fail", "backlog.lock")],
    "import of Markdown": [("kill", "INSERT INTO links")],
    "sleep": [("fail", "UPDATE memories"), ("kill", "write /logs/"), ("kill", "DELETE FROM events WHERE events.owner")],
    "erase": [("kill", "DELETE FROM notes"), ("fail", "os.remove /memories/"), ("kill", "write /memories/")],
    "first open": [("kill", "write /.")],
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SCENES)
def test_a_blow_at_a_write_step_leaves_the_state_before_or_after(name, tmp_path):
    trials = Trials(name, tmp_path)
    steps, chance = trials.steps(), random.Random(name)
    assert "commit" in steps
    struck = [trials.strike(chance.randrange(len(steps)), chance.choice(["kill", "fail"]))]
    for blow, words in ONCE_FATAL.get(name, ()):
        places = [at for at, step in enumerate(steps) if step.startswith(words) or step.endswith(words)]
        struck.append(trials.strike(places[0 if words == "commit" else -1], blow))
    assert any(struck)


def test_a_brain_that_stays_open_finishes_another_ones_erase_and_takes_nothing_back(tmp_path, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    scene, folder = SCENES["erase"], tmp_path / "brain"
    scene.prepare(folder)
    with opened(folder) as resident:
        with opened(folder) as other, monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr("cingulum.intake.erasing._purge", die)
            scene.act(other)
        assert "polish" not in [each.name for each in resident.skills.list()]
        with pytest.raises(AssertionError, match="erased words"):
            checks.no_copy(folder, SECRET)
        resident.beat()
    checks.no_copy(folder, SECRET)
