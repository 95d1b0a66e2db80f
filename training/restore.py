"""Reads exported weights back into the network, so that training can go on from them."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

from training.network import Detector


def _convolutions(path: Path) -> list[list[Tensor]]:
    """Each convolution's weight and bias as floats, in the order of their names."""
    graph = onnx.load(path).graph
    values = {tensor.name: to_array(tensor).astype(np.float32) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in values:
            whole, scale = values[node.input[0]], values[node.input[1]]
            values[node.output[0]] = whole * scale.reshape(-1, *[1] * (whole.ndim - 1))
    nodes = sorted((node for node in graph.node if node.op_type == "Conv"), key=lambda node: node.name)
    return [[torch.from_numpy(values[name]) for name in node.input[1:]] for node in nodes]


@torch.no_grad()
def restore(path: Path, pictures: Tensor, leans: Tensor) -> Detector:
    """The export folds each normalisation into its convolution. A sample batch gives the statistics that unfold it."""
    model = Detector().eval()
    modules = [(name, module) for name, module in model.named_modules() if isinstance(module, nn.Conv2d | nn.BatchNorm2d)]
    following = {name: after for (name, _), (_, after) in zip(modules, [*modules[1:], ("", None)], strict=True)}
    convolutions = sorted((name, module) for name, module in modules if isinstance(module, nn.Conv2d))
    hooks = []
    for (name, convolution), (weight, *bias) in zip(convolutions, _convolutions(path), strict=True):
        if not isinstance(norm := following[name], nn.BatchNorm2d):
            convolution.load_state_dict(dict(zip(("weight", "bias"), (weight, *bias), strict=False)))
            continue
        gain = weight.flatten(1).std(1) / 0.06 + 1e-6
        convolution.weight.copy_(weight / gain[:, None, None, None])

        def unfold(norm: nn.Module, inputs: tuple[Tensor], gain: Tensor = gain, bias: Tensor = bias[0]) -> None:
            variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
            found = {"running_mean": mean, "running_var": variance, "weight": gain * (variance + 1e-5).sqrt()}
            norm.load_state_dict(found | {"bias": gain * mean + bias}, strict=False)

        hooks.append(norm.register_forward_pre_hook(unfold))
    model(pictures, leans)
    for hook in hooks:
        hook.remove()
    return model.train()
