import pytest
from helpers import configure

from cingulum.tenants import Tenants


@pytest.fixture
def hosting(folder, embedder):
    """Makes the tenants of a server, with these lines under [server]."""
    made = []

    def make(server="", *, url="", at=folder, embedder=embedder):
        configure(at, f'[record]\nurl = "{url}"\n[server]\n{server}')
        made.append(Tenants(at, embedder))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request):
    return "" if request.param == "sqlite" else request.getfixturevalue("postgres")
