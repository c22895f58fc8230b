import pytest
from helpers import configure

import cingulum


@pytest.fixture
def talk(embedder, scripted, folder):
    """Opens a chat with the scripted model. The deadline is wide, since the machine may be busy."""
    opened = []

    def chat(settings="", *, session=None, api="model", embedder=embedder, **options):
        seconds = "" if "recall_seconds" in settings else "chat.recall_seconds = 60\n"
        configure(folder, f"{seconds}extract.every = 0\n{settings}")
        brain = cingulum.open(embedder=embedder, model=getattr(scripted, api))
        opened.append((brain, cingulum.Chat(brain, session, **options)))
        return opened[-1]

    yield chat
    for brain, each in opened:
        each.close(wait=False)
        brain.close()
