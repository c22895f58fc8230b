import pytest
from helpers import repository
from hooks.agents import Agent, end_residents


@pytest.fixture(autouse=True)
def _no_resident_is_left(folder, monkeypatch):
    monkeypatch.delenv("CINGULUM_CAPTURE", raising=False)
    yield
    end_residents(folder)


@pytest.fixture
def project(tmp_path):
    return repository(tmp_path / "my shop")


@pytest.fixture
def agent(project):
    return Agent("claude-code", "first-session", project)


@pytest.fixture
def wordy(monkeypatch):
    """No model, for tests of the plumbing."""
    monkeypatch.setenv("CINGULUM_EMBEDDER", "off")
