"""Build an ONNX graph from a checkpoint's weights: the parts that BERT and DeBERTa share."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

FUSED = "com.microsoft"


class Graph:
    """Methods add nodes or constants, and give the name of the resulting value."""

    def __init__(self, weights: dict[str, NDArray[Any]], prefix: str, epsilon: float) -> None:
        self.weights = {name.removeprefix(prefix): value for name, value in weights.items()}
        self.epsilon = epsilon
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def array(self, *names: str) -> NDArray[np.float32]:
        return np.concatenate([self.weights[name] for name in names], dtype=np.float32)

    def weight(self, *names: str, transpose: bool = False) -> str:
        value = self.array(*names)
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

    def gelu(self, value: str, prefix: str) -> str:
        return self.node("BiasGelu", [self.project(value, prefix), self.weight(f"{prefix}.bias")], FUSED)

    def residual(self, value: str, skip: str, prefix: str) -> str:
        inputs = [self.project(value, f"{prefix}.dense"), skip, *self.norm(prefix), self.weight(f"{prefix}.dense.bias")]
        return self.node("SkipLayerNormalization", inputs, FUSED, epsilon=self.epsilon)

    def after_attention(self, attended: str, hidden: str, layer: str) -> str:
        """The rest of an encoder layer."""
        hidden = self.residual(attended, hidden, f"{layer}.attention.output")
        return self.residual(self.gelu(hidden, f"{layer}.intermediate.dense"), hidden, f"{layer}.output")

    def first_token(self, hidden: str) -> str:
        return self.node("Gather", [hidden, self.integers(0)], axis=1)

    def model(self, inputs: tuple[str, ...], output: str) -> onnx.ModelProto:
        given = [helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"]) for name in inputs]
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, ["batch", "positions", "width"])
        return helper.make_model(
            helper.make_graph(self.nodes, "encoder", given, [result], self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
            ir_version=8,
        )
