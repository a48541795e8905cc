"""Trained networks as the ONNX files that are served."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantType, quant_pre_process, quantize_static

from ml.common.training.saving import as_onnx
from ml.mri.networks import STRIDE
from ml.mri.training.augment import Examples
from ml.mri.training.network import UNet

CALIBRATION_BATCHES = 8


def export(network: UNet, path: Path) -> None:
    rows, columns = (STRIDE * torch.export.Dim(name, min=2, max=64) for name in ("rows", "columns"))
    model = as_onnx(
        torch.nn.Sequential(network, torch.nn.Softmax(dim=1)),
        {"slices": torch.zeros(2, 3, 4 * STRIDE, 5 * STRIDE)},
        "shares",
        [{0: torch.export.Dim("count"), 2: rows, 3: columns}],
    )
    onnx.save(model, path)


class _Calibration(CalibrationDataReader):
    def __init__(self, examples: Examples, seed: int) -> None:
        random = np.random.default_rng(seed)
        self.batches = ({"slices": examples.batch(8, random).images} for _ in range(CALIBRATION_BATCHES))

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self.batches, None)


def quantise(path: Path, examples: Examples, *, seed: int) -> None:
    """To 8-bit integers, in place. Weights take 7 bits, since full ones overflow on AVX2 processors."""
    with tempfile.TemporaryDirectory() as scratch:
        prepared = Path(scratch) / path.name
        quant_pre_process(path, prepared, skip_symbolic_shape=True)
        quantize_static(
            prepared,
            path,
            _Calibration(examples, seed),
            op_types_to_quantize=["Conv", "Add", "Relu", "MaxPool", "Resize"],
            per_channel=True,
            reduce_range=True,
            activation_type=QuantType.QUInt8,
        )
