"""Writes a checkpoint as the 8-bit ONNX file that the package runs. `python -m training.export --help`."""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, CalibrationMethod, QuantType, quantize_static

from training.crops import Patch, batch
from training.network import LEAN_CHANNELS, Detector


class _Samples(CalibrationDataReader):
    """Training crops, from which the range of each activation is learnt."""

    def __init__(self, folder: Path) -> None:
        rng, patches = np.random.default_rng(0), [Patch.load(path) for path in sorted(folder.glob("*.npz"))[:200]]
        self._batches = (batch(rng, patches, 8, 192) for _ in range(12))

    def get_next(self) -> dict[str, np.ndarray] | None:
        if (found := next(self._batches, None)) is None:
            return None
        return {
            "picture": found[0].transpose(0, 3, 1, 2).astype(np.float32),
            "lean": np.tile(found[1][..., None, None], (24, 24)),
        }


def export(checkpoint: Path, patches: Path, output: Path) -> None:
    model = Detector().eval()
    model.load_state_dict(torch.load(checkpoint))
    with tempfile.TemporaryDirectory() as folder:
        full = Path(folder, "full.onnx")
        axes = {name: {0: "count", 2: f"{name}_rows", 3: f"{name}_columns"} for name in ("picture", "lean", "maps")}
        torch.onnx.export(
            model,
            (torch.zeros(1, 3, 64, 64), torch.zeros(1, LEAN_CHANNELS, 8, 8)),
            full,
            dynamo=False,
            opset_version=17,
            input_names=["picture", "lean"],
            output_names=["maps"],
            dynamic_axes=axes,
        )
        exact = [node.name for node in onnx.load(full).graph.node if node.name.startswith(("/head", "/Sub", "/Div"))]
        # Seven-bit weights, since processors without VNNI overflow on eight.
        quantize_static(
            full,
            output,
            _Samples(patches),
            per_channel=True,
            reduce_range=True,
            nodes_to_exclude=exact,
            activation_type=QuantType.QUInt8,
            weight_type=QuantType.QInt8,
            calibrate_method=CalibrationMethod.Percentile,
            extra_options={"CalibPercentile": 99.999},
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("patches", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    export(args.checkpoint, args.patches, args.output)


if __name__ == "__main__":
    main()
