import pytest
from helpers import configure

import cingulum


@pytest.fixture
def reader(scripted, embedder, clock):
    """A brain with a chat model alone."""
    with cingulum.open(embedder=embedder, model=scripted.model, clock=clock) as brain:
        yield brain


@pytest.fixture
def with_background(scripted, folder):
    configure(folder, f'[model]\nbackground = ["{scripted.model}"]\n')


@pytest.fixture
def judged(with_background, embedder, clock):
    with cingulum.open(embedder=embedder, clock=clock) as brain:
        yield brain
