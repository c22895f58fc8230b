"""The graph of a DeBERTa-v2 or v3 checkpoint. It takes no mask, since texts are never padded."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto

from cingulum.errors import ModelUnavailable
from cingulum.models.graph import Graph

# Each setting's default in a config, and the value that this graph needs. Every v3 checkpoint has these.
VARIANT = {
    "relative_attention": (False, True),
    "share_att_key": (False, True),
    "norm_rel_ebd": ("none", "layer_norm"),
    "position_biased_input": (True, False),
    "type_vocab_size": (0, 0),
    "conv_kernel_size": (0, 0),
    "hidden_act": ("gelu", "gelu"),
    "pooler_hidden_act": ("gelu", "gelu"),
}


class _Positions(NamedTuple):
    """The stretch of the position tables that a text needs, and each pair of tokens' place in it."""

    start: str
    end: str
    by_query: str
    by_key: str


class _ByteGraph(Graph):
    """Stores weights as bytes and computes in floats: rounded activations move a probability by up to 0.2."""

    def rounded(self, value: NDArray[np.float32], axis: int) -> list[str]:
        step = np.maximum(np.abs(value).max(axis, keepdims=True) / 127, np.finfo(np.float32).tiny)
        return [self.constant(np.rint(value / step).astype(np.int8)), self.constant(step)]

    def restored(self, steps: str, step: str) -> str:
        """Where both are constants, onnxruntime does this once, on loading."""
        return self.node("Mul", [self.node("Cast", [steps], to=TensorProto.FLOAT), step])

    def project(self, value: str, prefix: str) -> str:
        return self.node("MatMul", [value, self.restored(*self.rounded(self.array(f"{prefix}.weight").T, axis=0))])


def write(config: dict[str, Any], weights: dict[str, NDArray[Any]], target: Path) -> None:
    _check_variant(config)
    graph = _ByteGraph(weights, "deberta.", config.get("layer_norm_eps", 1e-7))
    words = graph.rounded(graph.array("embeddings.word_embeddings.weight"), axis=1)
    hidden = graph.restored(*(graph.node("Gather", [part, "input_ids"]) for part in words))
    hidden = graph.node("LayerNormalization", [hidden, *graph.norm("embeddings")], epsilon=graph.epsilon)
    positions = _positions(graph, config)
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        attended = _attention(graph, hidden, f"{layer}.attention.self", config["num_attention_heads"], positions)
        hidden = graph.after_attention(attended, hidden, layer)
    if "classifier.weight" in graph.weights:
        hidden = graph.linear(graph.gelu(graph.first_token(hidden), "pooler.dense"), "classifier")
    onnx.save(graph.model(("input_ids",), hidden), target)


def _check_variant(config: dict[str, Any]) -> None:
    odd = [name for name, (default, needed) in VARIANT.items() if config.get(name, default) != needed]
    if not all(term in str(config.get("pos_att_type")) for term in ("c2p", "p2c")):
        odd.append("pos_att_type")
    if config.get("position_buckets", -1) < 1:
        odd.append("position_buckets")
    if odd:
        raise ModelUnavailable(f"it has no ONNX file, and a DeBERTa with its {', '.join(odd)} is not converted")


def _buckets(distances: NDArray[np.int64], span: int, longest: int) -> NDArray[np.int64]:
    """Each distance's row of the position table: near ones have their own, and far ones share on a log scale."""
    exact, size = span // 2, np.abs(distances)
    far = exact + np.ceil(np.log(np.maximum(size, exact) / exact) / np.log((longest - 1) / exact) * (exact - 1))
    rows = span + np.sign(distances) * np.where(size <= exact, size, far).astype(np.int64)
    return np.asarray(np.clip(rows, 0, 2 * span - 1))


def _positions(graph: Graph, config: dict[str, Any]) -> _Positions:
    longest = config.get("max_relative_positions", -1)
    longest = longest if longest > 0 else config["max_position_embeddings"]
    table = graph.constant(_buckets(np.arange(-longest, longest + 1), config["position_buckets"], longest))
    ones = graph.node("Expand", [graph.integers(1), graph.node("Shape", ["input_ids"])])
    places = graph.node("CumSum", [ones, graph.integers(1)])
    queries, keys = (graph.node("Unsqueeze", [places, graph.integers(1, axis)]) for axis in (3, 2))
    distances = graph.node("Add", [graph.node("Sub", [queries, keys]), graph.integers(longest)])
    distances = graph.node("Min", [graph.node("Max", [distances, graph.integers(0)]), graph.integers(2 * longest)])
    rows = graph.node("Gather", [table, distances])
    flat = graph.node("Reshape", [rows, graph.integers(-1)])
    start, end = (
        graph.node("ReduceMin", [flat]),
        graph.node("Add", [graph.node("ReduceMax", [flat]), graph.integers(1)]),
    )
    every_head = graph.integers(1, config["num_attention_heads"], 1, 1)
    by_query = graph.node("Expand", [graph.node("Sub", [rows, start]), every_head])
    return _Positions(start, end, by_query, graph.node("Transpose", [by_query], perm=[0, 1, 3, 2]))


def _projected_positions(graph: Graph, prefix: str, heads: int) -> NDArray[np.float32]:
    """The position table through one projection, as heads × width × rows. No text changes it."""
    table = graph.array("encoder.rel_embeddings.weight")
    table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + graph.epsilon)
    table = table * graph.array("encoder.LayerNorm.weight") + graph.array("encoder.LayerNorm.bias")
    table = table @ graph.array(f"{prefix}.weight").T + graph.array(f"{prefix}.bias")
    return np.asarray(table.T.reshape(heads, -1, len(table)), np.float32)


def _attention(graph: _ByteGraph, hidden: str, prefix: str, heads: int, positions: _Positions) -> str:
    """A score has three terms: content to content, the query to the key's position, and the key to the query's."""

    def by_head(part: str) -> str:
        split = graph.node("Reshape", [graph.linear(hidden, f"{prefix}.{part}_proj"), graph.integers(0, 0, heads, -1)])
        return graph.node("Transpose", [split], perm=[0, 2, 1, 3])

    def to_position(content: str, part: str, rows: str) -> str:
        table = graph.restored(*graph.rounded(_projected_positions(graph, f"{prefix}.{part}_proj", heads), axis=1))
        table = graph.node("Slice", [table, positions.start, positions.end, graph.integers(2)])
        return graph.node("GatherElements", [graph.node("MatMul", [content, table]), rows], axis=3)

    def swap(value: str) -> str:
        return graph.node("Transpose", [value], perm=[0, 1, 3, 2])

    query, key, value = by_head("query"), by_head("key"), by_head("value")
    terms = [
        graph.node("MatMul", [query, swap(key)]),
        to_position(query, "key", positions.by_query),
        swap(to_position(key, "query", positions.by_key)),
    ]
    width = len(graph.weights[f"{prefix}.query_proj.bias"]) // heads
    scale = graph.constant(np.array([(len(terms) * width) ** -0.5], np.float32))
    shares = graph.node("Softmax", [graph.node("Mul", [graph.node("Sum", terms), scale])], axis=-1)
    attended = graph.node("Transpose", [graph.node("MatMul", [shares, value])], perm=[0, 2, 1, 3])
    return graph.node("Reshape", [attended, graph.integers(0, 0, -1)])
