"""Turn a checkpoint into a quantised ONNX graph, for models whose publisher ships none."""

import json
from pathlib import Path

from safetensors.numpy import load_file

from cingulum.errors import ModelUnavailable
from cingulum.models import bert_graph, deberta_graph

# DeBERTa-v3 checkpoints have the type of v2.
WRITERS = {"bert": bert_graph.write, "deberta-v2": deberta_graph.write}


def convert(config_file: Path, weights_file: Path, target: Path) -> None:
    """Write a graph that gives token states, or logits when the checkpoint has a classifier."""
    config = json.loads(config_file.read_text(encoding="utf-8"))
    kind = config.get("model_type")
    if kind not in WRITERS:
        raise ModelUnavailable(f"it is a {kind} model with no ONNX file; only BERT and DeBERTa-v3 are converted")
    WRITERS[kind](config, load_file(weights_file), target)
