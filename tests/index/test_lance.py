"""LanceDB as the index: on a folder, and on the S3 server that CINGULUM_TEST_S3 names."""

import shutil
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import pytest
from buckets import s3  # noqa: F401
from helpers import configure, ids

import cingulum
from benchmarks import brains, datasets
from cingulum import settings
from cingulum.index.index import drop_owner
from cingulum.index.terms import terms
from cingulum.index.vectors import VectorsView, quantise
from cingulum.index.words import WordsView
from cingulum.models import breaker

FACTS = ["My dog is called Biscuit", "The staging database listens on port 5433", "Rent is due on the first"]


class Folder:
    def __init__(self, path):
        self.path = path
        self.config = f'[index]\nurl = "{path.as_posix()}"\nseconds = 30\n'

    def objects(self):
        return {str(each): each.read_bytes() for each in self.path.rglob("*") if each.is_file()}


class Counting:
    def __init__(self, embedder, name=None):
        self._embedder, self.name, self.passages = embedder, name or embedder.name, []

    def embed(self, texts, *, query=False):
        self.passages += [] if query else texts
        return self._embedder.embed(texts, query=query)


@pytest.fixture(params=["folder", "s3"])
def place(request, tmp_path, folder):
    place = request.getfixturevalue("s3") if request.param == "s3" else Folder(tmp_path / "lance")
    configure(folder, f"files.enabled = false\n{place.config}")
    return place


on_a_folder = pytest.mark.parametrize("place", ["folder"], indirect=True)


def tables(brain):
    """Every table of the owner, as LanceDB's own client sees it."""
    import lancedb

    place = brain._desk.index._lance._place
    connection = lancedb.connect(place.url, storage_options=place._options)
    found = {}
    for name in sorted(place.call(place.names())):
        with suppress(ValueError):  # SeaweedFS goes on listing an emptied folder for a while.
            found[name] = connection.open_table(name)
    return found


def settle(brain):
    brain._desk.index.catch_up()
    assert not brain._desk.index.problems()


def notes(count, start=0):
    return [cingulum.Turn("user", f"Invoice {number} was paid") for number in range(start, start + count)]


@pytest.mark.slow
@on_a_folder
def test_lance_nominates_and_agrees_with_the_local_index(place, tmp_path, embedder, monkeypatch):
    monkeypatch.setattr("cingulum.recall.pool.PLACES", 30)  # Far fewer than the items, so that nomination matters.
    history, folder = next(datasets.everyday()), tmp_path / "everyday"
    brains.build(replace(history, memories=history.memories[:10]), folder, embedder)

    def answers(config):
        for path in folder.glob("working.db*"):
            path.unlink()
        configure(folder, f"{brains.NO_FILES}\n{config}")
        with cingulum.open(folder, embedder=embedder, clock=lambda: history.questions[0].now) as brain:
            settle(brain)
            found = [brain.recall(question.text, limit=5) for question in history.questions[:15]]
        assert not any(each.degraded for each in found)
        return [set(ids(each)) for each in found]

    local, scans = answers(""), []
    monkeypatch.delattr(WordsView, "search")
    scan = VectorsView.cosines
    monkeypatch.setattr(VectorsView, "cosines", lambda *given: scans.append(given[2]) or scan(*given))
    shared = answers(place.config)
    assert scans and not [each for each in scans if isinstance(each, slice) and each.step is None]
    assert sum(len(ours & theirs) for ours, theirs in zip(local, shared, strict=True)) >= 0.93 * sum(map(len, local))


@pytest.mark.slow
def test_a_server_that_lost_its_disk_embeds_nothing_again(place, folder, embedder):
    with cingulum.open(embedder=embedder) as brain:
        dog = brain.remember(FACTS[0], "He came from the shelter. " * 60).id
        spare = brain.remember(FACTS[1]).id
        brain.record("s", notes(20))
        settle(brain)
        brain.edit(dog, body="He is a beagle.")
        before = brain.recall("what is my puppy's name").hits[0]
    for erasing in (False, True):
        shutil.rmtree(folder / "index")
        with cingulum.open(embedder=(counting := Counting(embedder))) as brain:
            if erasing:
                brain.erase(spare)
            settle(brain)
            found = brain.recall("what is my puppy's name")
            assert found.hits[0].id == before.id == dog and not found.degraded and not counting.passages
            assert sorted(each.count_rows() for each in tables(brain).values()) == [23, 24 - erasing]


def test_erase_leaves_no_version_dictionary_or_vector(place, embedder):
    from cingulum.index.lance.contents import token

    secret, word = "The vault opens to zanzibarquux", token(terms("zanzibarquux")[0])
    vector = quantise(embedder.embed([secret]))[0][0].astype(np.float16).tobytes()
    with cingulum.open(embedder=embedder) as brain:
        kept, gone = brain.remember(FACTS[0]).id, brain.remember(secret).id
        settle(brain)
        (words,) = [table for name, table in tables(brain).items() if name.startswith("words")]
        words.optimize()
        assert words.search(word, query_type="fts").fast_search().to_list()  # It is in the dictionary now.
        before = place.objects()
        assert any(vector in each for each in before.values())
        assert any(word.encode() in each for each in before.values())

        assert not [each for each in brain.erase(gone).out_of_reach if "tables" in each]
        after = place.objects()
        assert after and not after.keys() & before.keys()
        for needle in (vector, word.encode(), b"zanzibarquux"):
            assert not [key for key, content in after.items() if needle in content]
        (words,) = [table for name, table in tables(brain).items() if name.startswith("words")]
        words.optimize()
        assert not words.search(word, query_type="fts").to_list()
        assert words.search(token("biscuit"), query_type="fts").fast_search().to_list()
        assert ids(brain.recall("zanzibarquux or my puppy")) == [kept]


def test_writers_that_race_leave_one_row_for_each_item(place, embedder):
    def write(number):
        with cingulum.open(embedder=embedder) as brain:
            for turn in range(2):
                brain.record(f"s{number}", notes(3, 100 * number + 10 * turn))
                start.wait(60)
                brain._desk.index.catch_up()

    start = threading.Barrier(3)
    cingulum.open(embedder=embedder).close()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, range(3)))
    with cingulum.open(embedder=embedder) as brain:
        settle(brain)
        assert [sorted(each.to_arrow()["ordinal"].to_pylist()) for each in tables(brain).values()] == [[*range(19)]] * 2


@pytest.mark.slow
@on_a_folder
def test_it_indexes_and_compacts_and_still_finds_new_rows_and_small_scopes(place, embedder, monkeypatch):
    monkeypatch.setattr("cingulum.index.lance.table.INDEXED_VECTORS", 256)
    monkeypatch.setattr("cingulum.index.lance.table.MOST_FRAGMENTS", 2)
    monkeypatch.setattr("cingulum.recall.pool.PLACES", 10)
    with cingulum.open(embedder=embedder) as brain:
        for start in range(0, 300, 100):
            brain.record(f"s{start}", notes(100, start), scope="billing")
            settle(brain)
        dog = brain.remember("My dog ate an invoice", scope="home").id
        settle(brain)
        for table in tables(brain).values():
            (index,) = table.list_indices()
            assert index.num_indexed_rows >= 200 and table.stats()["fragment_stats"]["num_fragments"] <= 2
        assert brain.recall("puppy", scope="*").hits[0].id == dog
        assert (
            ids(brain.recall("bill settled", scope="home")) == ids(brain.recall("invoice paid", scope="home")) == [dog]
        )


def test_reindex_another_embedder_and_a_dropped_owner(place, folder, embedder):
    with cingulum.open(embedder=embedder) as brain:
        dog = brain.remember(FACTS[0]).id
        settle(brain)
    with cingulum.open(embedder=(other := Counting(embedder, "another"))) as brain:
        settle(brain)
        assert other.passages == FACTS[:1] and len(earlier := tables(brain)) == 3
        assert brain.reindex() == []
        assert len(tables(brain)) == 2 and not tables(brain).keys() & earlier.keys()
        assert ids(brain.recall("puppy")) == [dog]
    drop_owner(settings.load(folder).index, folder, "local.")
    assert place.objects()
    drop_owner(settings.load(folder).index, folder, "local")
    assert not place.objects()


@on_a_folder
def test_tables_that_are_deleted_or_ahead_of_the_record_are_made_again(place, folder, embedder):
    with cingulum.open(embedder=embedder) as brain:
        brain.remember(FACTS[1])
    copy = (folder / "brain.db").read_bytes()
    with cingulum.open(embedder=embedder) as brain:
        brain.record("s", notes(5))
        settle(brain)
    (folder / "brain.db").write_bytes(copy)
    with cingulum.open(embedder=embedder) as brain:
        dog = brain.remember(FACTS[0]).id
        for _ in range(2):
            assert brain.recall("Biscuit").hits[0].id == dog
            brain._desk.index._lance._breaker.problem = ""
            settle(brain)
            assert [each.count_rows() for each in tables(brain).values()] == [3, 3]
            shutil.rmtree(place.path)


class Cable:
    """Carries connections to the S3 server, until it is cut."""

    def __init__(self, endpoint):
        self._far, self.is_cut = ("127.0.0.1", urlsplit(endpoint).port), False
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.endpoint = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = self.listener.accept()[0], socket.create_connection(self._far)
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self._carry, args=pair, daemon=True).start()

    def _carry(self, source, sink):
        with source, suppress(OSError):
            while (data := source.recv(65536)) and not self.is_cut:
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)


def test_an_unreachable_store_degrades_loses_nothing_and_catches_up(s3, folder, embedder, monkeypatch):  # noqa: F811
    monkeypatch.setattr(breaker, "LONGEST_PAUSE_SECONDS", 0.05)
    cable = Cable(s3.endpoint)
    configure(folder, s3.config.replace(s3.endpoint, cable.endpoint))
    with cable.listener, cingulum.open(embedder=embedder) as brain:
        gone = brain.remember(FACTS[1]).id
        settle(brain)
        place = brain._desk.index._lance._place
        before, cable.is_cut, place.seconds = s3.objects(), True, 0.3
        dog = brain.remember(FACTS[0]).id
        found = brain.recall("what is my puppy's name")
        assert found.hits[0].id == dog and "LanceDB at s3://" in found.degraded[0]
        assert [each for each in brain.erase(gone).out_of_reach if s3.url in each]

        cable.is_cut, place.seconds, deadline = False, 30, time.monotonic() + 60
        while brain._desk.index.leftovers() and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not s3.objects().keys() & before.keys()
        assert [each.count_rows("stamp > 0") for each in tables(brain).values()] == [1, 1]
        found = brain.recall("what is my puppy's name")
        assert ids(found) == [dog] and not found.degraded


def test_a_store_that_hangs_is_given_up_on(folder, embedder, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "made-up")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "made-up")
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        endpoint = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        configure(folder, f'[index]\nurl = "s3://b/p"\nendpoint = "{endpoint}"\nregion = "r"\nseconds = 0.2')
        with cingulum.open(embedder=embedder) as brain:
            dog = brain.remember(FACTS[0]).id
            found = brain.recall("puppy")
            assert ids(found) == [dog] and "did not answer" in found.degraded[0]


@pytest.mark.parametrize(
    ("url", "named"),
    [
        ("s3://bucket/prefix", "AWS_ACCESS_KEY_ID"),
        ("s3://key:secret@bucket", "no password"),
        ("lance", "`lance` extra"),
    ],
)
def test_what_is_missing_is_named_before_any_request(folder, monkeypatch, url, named):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID", raising=False)
    monkeypatch.setitem(sys.modules, "lancedb", None)
    configure(folder, f'[index]\nurl = "{url}"\nendpoint = "http://127.0.0.1:9"')
    with pytest.raises(cingulum.InvalidInput, match=named):
        cingulum.open(embedder="off")
    assert not (folder / "lance").exists()
