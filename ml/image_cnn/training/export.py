"""A trained network as the ONNX file that is served."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from ml.common.training.saving import as_onnx
from ml.image_cnn.pictures import VIEW
from ml.image_cnn.training.backbones import Classifier


class _Maps(nn.Module):
    def __init__(self, network: Classifier) -> None:
        super().__init__()
        self.network = network

    def forward(self, views: Tensor) -> Tensor:
        return self.network.head(self.network.backbone.forward_features(views))


def megabytes(network: Classifier) -> float:
    """About the size of its exported file."""
    return round(2 * sum(weight.numel() for weight in network.parameters()) / 1e6, 1)


def export(network: Classifier, path: Path) -> None:
    inputs = {"views": torch.zeros(2, 3, VIEW, VIEW)}
    model = as_onnx(_Maps(network), inputs, "maps", [{0: torch.export.Dim("count")}])
    _halve_filters(model.graph)
    onnx.save(model, path)


def _halve_filters(graph: onnx.GraphProto) -> None:
    """Stores them in 16 bits. ONNX Runtime widens them once, on loading, and computes in 32."""
    for weight in graph.initializer:
        if weight.data_type == TensorProto.FLOAT and len(weight.dims) == 4:
            name, stored = weight.name, f"{weight.name}.half"
            weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight).astype(np.float16), stored))
            graph.node.insert(0, helper.make_node("Cast", [stored], [name], to=TensorProto.FLOAT))
