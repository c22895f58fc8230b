"""One suite for every way of keeping a brain. It uses only the public interface."""

from contextlib import ExitStack

import pytest
from buckets import s3  # noqa: F401
from helpers import configure

import cingulum


@pytest.fixture(params=["sqlite", "postgresql", "remote", "lance-on-s3"])
def open_brain(request, folder, embedder):
    """Each call opens the same brain once more."""
    location, given = folder, {"embedder": embedder}
    if request.param == "postgresql":
        location = request.getfixturevalue("postgres")
    elif request.param == "remote":
        served = request.getfixturevalue("served")
        location, given = served.url, {"token": served.token()}
    elif request.param == "lance-on-s3":
        configure(folder, request.getfixturevalue("s3").config)
    with ExitStack() as opened:
        yield lambda **options: opened.enter_context(cingulum.open(location, **given, **options))


@pytest.fixture
def brain(open_brain):
    return open_brain()
