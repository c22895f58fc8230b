"""Turn a BERT checkpoint into a quantised ONNX graph, for models whose publisher ships none."""

import json
import logging
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.numpy import load_file

from cingulum.errors import ModelUnavailable

FUSED = "com.microsoft"
INPUTS = ("input_ids", "token_type_ids", "attention_mask")


class _Graph:
    def __init__(self, weights: dict[str, NDArray[Any]]) -> None:
        self.weights = {name.removeprefix("bert."): value for name, value in weights.items()}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def weight(self, *names: str, transpose: bool = False) -> str:
        value = np.concatenate([self.weights[name] for name in names]).astype(np.float32)
        return self.constant(value.T if transpose else value)

    def norm(self, prefix: str) -> list[str]:
        return [self.weight(f"{prefix}.LayerNorm.weight"), self.weight(f"{prefix}.LayerNorm.bias")]

    def node(self, operator: str, inputs: list[str], domain: str = "", **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], name=output, domain=domain, **attributes))
        return output

    def project(self, value: str, prefix: str) -> str:
        return self.node("MatMul", [value, self.weight(f"{prefix}.weight", transpose=True)])

    def linear(self, value: str, prefix: str) -> str:
        return self.node("Add", [self.project(value, prefix), self.weight(f"{prefix}.bias")])

    def residual(self, value: str, skip: str, prefix: str, epsilon: float) -> str:
        inputs = [self.project(value, f"{prefix}.dense"), skip, *self.norm(prefix), self.weight(f"{prefix}.dense.bias")]
        return self.node("SkipLayerNormalization", inputs, FUSED, epsilon=epsilon)


def _encoder(graph: _Graph, config: dict[str, Any]) -> str:
    epsilon = config.get("layer_norm_eps", 1e-12)
    ids, types, mask = (graph.node("Cast", [name], to=TensorProto.INT32) for name in INPUTS)
    tables = [graph.weight(f"embeddings.{name}_embeddings.weight") for name in ("word", "position", "token_type")]
    inputs = [ids, types, *tables, *graph.norm("embeddings"), mask]
    hidden = graph.node("EmbedLayerNormalization", inputs, FUSED, epsilon=epsilon)
    graph.nodes[-1].output.append("lengths")
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        parts = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        weights = graph.weight(*(f"{part}.weight" for part in parts), transpose=True)
        biases = graph.weight(*(f"{part}.bias" for part in parts))
        heads = config["num_attention_heads"]
        attended = graph.node("Attention", [hidden, weights, biases, "lengths"], FUSED, num_heads=heads)
        hidden = graph.residual(attended, hidden, f"{layer}.attention.output", epsilon)
        wide = graph.project(hidden, f"{layer}.intermediate.dense")
        wide = graph.node("BiasGelu", [wide, graph.weight(f"{layer}.intermediate.dense.bias")], FUSED)
        hidden = graph.residual(wide, hidden, f"{layer}.output", epsilon)
    return hidden


def convert(config_file: Path, weights_file: Path, target: Path) -> None:
    """Write a graph that gives token states, or logits when the checkpoint has a classifier."""
    config = json.loads(config_file.read_text(encoding="utf-8"))
    if config.get("model_type") != "bert":
        raise ModelUnavailable(f"it is a {config.get('model_type')} model with no ONNX file; only BERT is converted")
    graph = _Graph(load_file(weights_file))
    output = _encoder(graph, config)
    if "classifier.weight" in graph.weights:
        first = graph.node("Gather", [output, graph.constant(np.array([0]))], axis=1)
        output = graph.linear(graph.node("Tanh", [graph.linear(first, "pooler.dense")]), "classifier")
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"]) for name in INPUTS]
    outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["batch", "positions", "width"])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
        ir_version=8,
    )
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
