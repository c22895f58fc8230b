import os
import shutil
import socket
import subprocess
import sys

import numpy as np
import pytest
from helpers import run, run_json

import cingulum
from cingulum.models import hub
from cingulum.models.embedder import OnnxEmbedder


@pytest.mark.slow
def test_offline_recall_uses_words_and_says_so_and_vectors_fill_in_later(tmp_path, embedder):
    embedder.embed(["fetch the model once"])
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        offline = os.environ | {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{unused.getsockname()[1]}"}
        saved = run_json("remember", "Money is stored as integer cents", env=offline)
        done = run("recall", "cents", env=offline)
    assert "Money" in done.stdout and "words alone" in done.stderr and "cannot be reached" in done.stderr
    found = run_json("recall", "how do we represent prices?")
    assert (found["hits"][0]["id"], found["degraded"]) == (saved["id"], [])


def test_a_model_is_read_from_a_folder(tmp_path, embedder):
    embedder.embed(["fetch the model once"])
    shutil.copytree(hub.find_local(embedder.name).graph.parent, tmp_path / "model")
    with cingulum.open(embedder=tmp_path / "model") as brain:
        brain.remember("Money is stored as integer cents")
        assert brain.recall("how do we represent prices?").hits[0].why["meaning"] > 0


def test_a_folder_without_a_model_is_named(tmp_path):
    with cingulum.open(embedder=tmp_path) as brain:
        brain.remember("Still stored")
        found = brain.recall("stored")
    assert len(found.hits) == 1 and str(tmp_path) in found.degraded[0]


def test_a_graph_built_from_safetensors_agrees_with_the_publishers(embedder):
    texts = ["Money is stored as integer cents", "The quick brown fox, jumping over nine lazy dogs."]
    built = OnnxEmbedder("sentence-transformers/all-MiniLM-L6-v2")
    assert np.all((built.embed(texts) * embedder.embed(texts)).sum(axis=1) > 0.96)


@pytest.mark.slow
def test_recall_opens_no_connection_once_the_model_is_here(brain):
    brain.remember("Fetches the model")
    code = """
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
import cingulum
with cingulum.open() as brain:
    brain.remember("Private")
    assert not brain.recall("private").degraded and os.environ["ORT_DISABLE_TELEMETRY"] == "1"
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
