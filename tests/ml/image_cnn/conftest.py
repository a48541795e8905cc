import pytest
from torch import nn


class TinyBackbone(nn.Module):
    """Has what the trainer uses of a timm backbone, and is small enough to train in a test."""

    num_features = 8
    feature_info = ({"module": "early", "reduction": 8}, {"module": "late", "reduction": 32})

    def __init__(self):
        super().__init__()
        self.early = nn.Sequential(nn.AvgPool2d(8), nn.Conv2d(3, 8, 1))
        self.late = nn.Sequential(nn.Conv2d(8, 8, 4, stride=4), nn.BatchNorm2d(8, momentum=0.5), nn.ReLU())

    def forward_features(self, views):
        return self.late(self.early(views))


@pytest.fixture
def tiny(monkeypatch):
    monkeypatch.setattr("ml.image_cnn.training.backbones.create", lambda name, pretrained: TinyBackbone())
    monkeypatch.setattr("ml.image_cnn.training.fit.LEARNING_RATE", 0.05)
    monkeypatch.setattr("ml.image_cnn.training.figures.RESAMPLES", 100)
