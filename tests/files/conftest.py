import pytest

import cingulum
from cingulum.files import watcher


@pytest.fixture
def unwatched(monkeypatch):
    """Brains notice an edit only when a test lets them, so that it can change both sides first."""
    monkeypatch.setattr(watcher, "POLL_SECONDS", 3600)
    monkeypatch.setattr("cingulum.files.live.OVERDUE_SECONDS", 3600)


@pytest.fixture
def quiet(unwatched):
    with cingulum.open(embedder="off") as opened:
        yield opened
        assert not [each for each in opened.files.problems() if "not in step" in each]
