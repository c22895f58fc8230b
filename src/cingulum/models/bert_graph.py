"""The graph of a BERT checkpoint, in onnxruntime's fused operators."""

import logging
from pathlib import Path
from typing import Any

import onnx
from numpy.typing import NDArray
from onnx import TensorProto
from onnxruntime.quantization import QuantType, quantize_dynamic

from cingulum.models.graph import FUSED, Graph

INPUTS = ("input_ids", "token_type_ids", "attention_mask")


def write(config: dict[str, Any], weights: dict[str, NDArray[Any]], target: Path) -> None:
    graph = Graph(weights, "bert.", config.get("layer_norm_eps", 1e-12))
    output = _encoder(graph, config)
    if "classifier.weight" in graph.weights:
        pooled = graph.node("Tanh", [graph.linear(graph.first_token(output), "pooler.dense")])
        output = graph.linear(pooled, "classifier")
    _quantise(graph.model(INPUTS, output), target)


def _encoder(graph: Graph, config: dict[str, Any]) -> str:
    ids, types, mask = (graph.node("Cast", [name], to=TensorProto.INT32) for name in INPUTS)
    tables = [graph.weight(f"embeddings.{name}_embeddings.weight") for name in ("word", "position", "token_type")]
    inputs = [ids, types, *tables, *graph.norm("embeddings"), mask]
    hidden = graph.node("EmbedLayerNormalization", inputs, FUSED, epsilon=graph.epsilon)
    graph.nodes[-1].output.append("lengths")
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        parts = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        weights = graph.weight(*(f"{part}.weight" for part in parts), transpose=True)
        biases = graph.weight(*(f"{part}.bias" for part in parts))
        heads = config["num_attention_heads"]
        attended = graph.node("Attention", [hidden, weights, biases, "lengths"], FUSED, num_heads=heads)
        hidden = graph.after_attention(attended, hidden, layer)
    return hidden


def _quantise(model: onnx.ModelProto, target: Path) -> None:
    # The quantiser advises a pre-processing step on the root logger; a fused graph has no use for it.
    root = logging.getLogger()
    quiet = logging.Filter("cingulum")
    root.addFilter(quiet)
    try:
        # Seven-bit weights cannot saturate on x86 processors that lack VNNI.
        quantize_dynamic(
            model,
            target,
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,
            extra_options={"DefaultTensorType": TensorProto.FLOAT},
        )
    finally:
        root.removeFilter(quiet)
