"""A checkpoint's encoder in ONNX Runtime and in OpenVINO, each in its quickest form.

The graphs are built from the weights with the fused operators that each runtime's own optimiser
would arrive at. They hold only the word vectors that the posts use. Each takes `ids` and `mask`,
[posts x tokens], and gives the last states."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import openvino
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from openvino import opset13 as ops
from safetensors import safe_open

Encode = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Weights:
    def __init__(self, folder: Path, used_ids: np.ndarray) -> None:
        self.config = json.loads((folder / "config.json").read_text())
        self.file = safe_open(folder / "model.safetensors", "numpy")
        self.names = {
            name.removeprefix("roberta.").removeprefix("bert."): name for name in self.file.keys()
        }
        first = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        self.words = self["embeddings.word_embeddings.weight"][used_ids]
        self.positions = (
            self["embeddings.position_embeddings.weight"][first:]
            + self["embeddings.token_type_embeddings.weight"][0]
        )
        self.blocks = [f"encoder.layer.{i}." for i in range(self.config["num_hidden_layers"])]
        self.heads = self.config["num_attention_heads"]
        self.epsilon = self.config["layer_norm_eps"]

    def __getitem__(self, name: str) -> np.ndarray:
        return self.file.get_tensor(self.names[name])

    def pair(self, layer: str) -> tuple[np.ndarray, np.ndarray]:
        """A norm's gain and bias, or a layer's matrix [inputs x outputs] and bias."""
        return self[layer + ".weight"].T, self[layer + ".bias"]

    def projection(self, block: str) -> tuple[np.ndarray, np.ndarray]:
        pairs = [self.pair(f"{block}attention.self.{part}") for part in ("query", "key", "value")]
        return np.hstack([pair[0] for pair in pairs]), np.hstack([pair[1] for pair in pairs])


def onnx_graph(weights: Weights) -> onnx.ModelProto:
    nodes: list[onnx.NodeProto] = []
    constants: list[TensorProto] = []

    def name_of(value: str | np.ndarray) -> str:
        if isinstance(value, str):
            return value
        constants.append(numpy_helper.from_array(value, f"constant{len(constants)}"))
        return constants[-1].name

    def add(kind: str, *inputs: str | np.ndarray, **attributes: float) -> str:
        name = f"node{len(nodes)}"
        domain = "" if kind == "MatMul" else "com.microsoft"
        outputs = [name, "lengths"] if kind == "EmbedLayerNormalization" else [name]
        names = [name_of(value) for value in inputs]
        nodes.append(helper.make_node(kind, names, outputs, name, domain=domain, **attributes))
        return name

    def rejoin(state: str, update: str, layer: str) -> str:
        matrix, bias = weights.pair(layer + "dense")
        norm = weights.pair(layer + "LayerNorm")
        update = add("MatMul", update, matrix)
        return add("SkipLayerNormalization", update, state, *norm, bias, epsilon=weights.epsilon)

    tables = weights.words, weights.positions, "", *weights.pair("embeddings.LayerNorm")
    state = add("EmbedLayerNormalization", "ids", "", *tables, "mask", epsilon=weights.epsilon)
    for block in weights.blocks:
        projection = weights.projection(block)
        context = add("Attention", state, *projection, "lengths", num_heads=weights.heads)
        state = rejoin(state, context, block + "attention.output.")
        matrix, bias = weights.pair(block + "intermediate.dense")
        state = rejoin(
            state, add("BiasGelu", add("MatMul", state, matrix), bias), block + "output."
        )
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT32, ["posts", "tokens"])
        for name in ("ids", "mask")
    ]
    output = helper.make_tensor_value_info(state, TensorProto.FLOAT, ["posts", "tokens", "width"])
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    graph = helper.make_graph(nodes, "encoder", inputs, [output], constants)
    return helper.make_model(graph, opset_imports=opsets, ir_version=8)


def write_onnx_int8(weights: Weights, path: Path) -> None:
    quantize_dynamic(
        onnx_graph(weights),
        path,
        op_types_to_quantize=["MatMul", "Attention"],
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )


def onnx_runtime_int8(weights: Weights, threads: int) -> Encode:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "int8.onnx")
        write_onnx_int8(weights, path)
        session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return lambda ids, mask: session.run(None, {"ids": ids, "mask": mask})[0]


def openvino_default(weights: Weights, threads: int) -> Encode:
    """It chooses bfloat16 where the processor has it."""

    def dense(state: Any, pair: tuple[np.ndarray, np.ndarray]) -> Any:  # noqa: ANN401
        return ops.add(ops.matmul(state, np.ascontiguousarray(pair[0].T), False, True), pair[1])

    def norm(state: Any, layer: str) -> Any:  # noqa: ANN401
        gain, bias = weights.pair(layer + "LayerNorm")
        standard = ops.mvn(state, np.array([-1]), True, weights.epsilon, "inside_sqrt")
        return ops.add(ops.multiply(standard, gain), bias)

    ids, mask = (ops.parameter([-1, -1], np.int32) for _ in range(2))
    places = ops.subtract(ops.cum_sum(mask, np.array(1)), np.int32(1))
    hidden = ops.multiply(ops.subtract(ops.convert(mask, "f32"), np.float32(1)), np.float32(1e4))
    hidden = ops.unsqueeze(hidden, np.array([1, 2]))
    state = ops.add(ops.gather(weights.words, ids, 0), ops.gather(weights.positions, places, 0))
    state = norm(state, "embeddings.")
    width, swap = weights.words.shape[1], np.array([0, 2, 1, 3])
    by_head = np.array([0, 0, weights.heads, width // weights.heads])
    for block in weights.blocks:
        parts = [
            dense(state, weights.pair(f"{block}attention.self.{part}"))
            for part in ("query", "key", "value")
        ]
        parts = [ops.transpose(ops.reshape(part, by_head, True), swap) for part in parts]
        context = ops.transpose(ops.scaled_dot_product_attention(*parts, hidden), swap)
        context = ops.reshape(context, np.array([0, 0, width]), True)
        update = dense(context, weights.pair(block + "attention.output.dense"))
        state = norm(ops.add(state, update), block + "attention.output.")
        inner = ops.gelu(dense(state, weights.pair(block + "intermediate.dense")), "erf")
        update = dense(inner, weights.pair(block + "output.dense"))
        state = norm(ops.add(state, update), block + "output.")
    settings = {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}
    model = openvino.Core().compile_model(openvino.Model([state], [ids, mask]), "CPU", settings)
    return lambda ids, mask: model([ids, mask])[0]
