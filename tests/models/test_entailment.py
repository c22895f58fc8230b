import json
import os
import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest

from cingulum.errors import ModelUnavailable
from cingulum.models import hub
from cingulum.models.entailment import Entailer
from cingulum.settings import EmbedderSettings

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
FOLLOWS = ("Ines drives a red van to work.", "Ines has a vehicle.")
CONTRADICTS = ("The cache is switched on.", "The cache is switched off.")


@pytest.fixture(scope="module")
def entailer():
    return Entailer(MODEL)


@pytest.fixture
def onnx_folder(tmp_path):
    return shutil.copytree(hub.fetch(MODEL).graph.parent, tmp_path / "model")


@pytest.mark.slow
def test_what_follows_is_told_from_what_does_not(entailer):
    unrelated = ("The office is in Lyon.", "Invoices go out on Fridays.")
    follows, *others = entailer.entails([FOLLOWS, FOLLOWS[::-1], CONTRADICTS, unrelated])
    assert follows > 0.9 and max(others) < 0.1
    assert entailer.entails([FOLLOWS]) == [follows] and entailer.entails([]) == []


def test_word_order_counts(entailer):
    premise = "The dog chased the cat."
    passive, swapped = entailer.entails(
        [(premise, "The cat was chased by the dog."), (premise, "The cat chased the dog.")]
    )
    assert passive > 0.9 and swapped < 0.5


def test_texts_of_any_length_and_script_get_a_probability(entailer):
    found = entailer.entails([("", ""), ("word " * 5000, "other " * 5000), ("用户身份验证", "🙂")])
    assert len(found) == 3 and all(0 <= each <= 1 for each in found)


@pytest.mark.slow
def test_the_label_comes_from_the_config_beside_an_onnx_file(onnx_folder):
    assert "token_type_ids" not in [each.name for each in onnx.load(onnx_folder / "model.onnx").graph.input]
    labels = {"0": "ENTAILMENT", "1": "not_entailment", "2": "neutral"}
    (onnx_folder / "config.json").write_text(json.dumps({"id2label": labels}))
    follows, contradicts = Entailer(str(onnx_folder)).entails([FOLLOWS, CONTRADICTS])
    assert follows < 0.1 < 0.9 < contradicts


@pytest.mark.parametrize("config", [None, "{", "[]", '{"id2label": {"0": "LABEL_0", "1": "LABEL_1"}}'])
def test_the_label_is_never_guessed(onnx_folder, config):
    (onnx_folder / "config.json").unlink()
    if config:
        (onnx_folder / "config.json").write_text(config)
    with pytest.raises(ModelUnavailable, match="entailment label"):
        Entailer(str(onnx_folder)).entails([FOLLOWS])


def test_a_missing_model_fails_on_use_and_not_before(tmp_path):
    entailer = Entailer(str(tmp_path))
    with pytest.raises(ModelUnavailable, match="does not hold"):
        entailer.entails([FOLLOWS])


def test_a_variant_that_the_graph_would_get_wrong_is_refused(onnx_folder, tmp_path, monkeypatch):
    from safetensors.numpy import save_file

    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "assets"))
    (onnx_folder / "model.onnx").unlink()
    save_file({"unused": np.zeros(1)}, onnx_folder / "model.safetensors")
    config = onnx_folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"conv_kernel_size": 3}))
    with pytest.raises(ModelUnavailable, match="conv_kernel_size"):
        Entailer(str(onnx_folder)).entails([FOLLOWS])


def test_a_publishers_onnx_file_is_cached_with_its_config_and_is_found_without(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path))
    files = hub.fetch(EmbedderSettings().model)
    files.config.unlink()
    assert hub.find_local(EmbedderSettings().model) == files


@pytest.mark.slow
def test_two_processes_convert_at_once(tmp_path):
    code = f"from cingulum.models.entailment import Entailer; print(*Entailer({MODEL!r}).entails([{FOLLOWS!r}]))"
    env = os.environ | {"HF_ASSETS_CACHE": str(tmp_path)}
    racers = [subprocess.Popen([sys.executable, "-c", code], env=env, stdout=subprocess.PIPE) for _ in range(2)]
    answers = [racer.communicate()[0] for racer in racers]
    assert [racer.returncode for racer in racers] == [0, 0]
    assert all(float(answer) > 0.9 for answer in answers)
