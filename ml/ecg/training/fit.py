"""The 1-D CNN, and how it is trained."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from ml.common.training.saving import save_checkpoint
from ml.ecg import features
from ml.ecg.beats import BEFORE, HERTZ
from ml.ecg.training.ptbxl import Examples

EPOCHS = 30
BATCH = 64
CHANNELS = 24
WIDTH = 48
LEARNING_RATE = 0.008
WEIGHT_DECAY = 0.15
VOLTAGES_HIDDEN = 0.25  # of the records that have them, so that having none says little about a record


def _layer(inputs: int, outputs: int, size: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv1d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm1d(outputs), nn.ReLU()
    )


class Network(nn.Module):
    """Seven convolutions over the typical beat. The rhythm's measures join them at the head."""

    def __init__(self, rhythm_measures: int, labels: int) -> None:
        super().__init__()
        self.steps = nn.ModuleList(
            [_layer(CHANNELS, WIDTH, 5, 2), _layer(WIDTH, WIDTH, 3, 2), _layer(WIDTH, 64, 3, 2)]
        )
        self.refinements = nn.ModuleList(
            [_layer(WIDTH, WIDTH, 3), _layer(WIDTH, WIDTH, 5), _layer(64, 64, 5)]
        )
        self.last = _layer(64, 96, 3)
        self.rhythm = nn.Sequential(nn.Linear(rhythm_measures, 16), nn.ReLU())
        self.dropout = nn.Dropout(0.2)
        self.head = nn.Linear(2 * 96 + 16, labels)

    def forward(self, beat: Tensor, rhythm: Tensor) -> Tensor:
        for step, refinement in zip(self.steps, self.refinements, strict=True):
            beat = step(beat)
            beat = beat + refinement(beat)
        beat = self.last(beat)
        pooled = self.dropout(torch.cat([beat.mean(dim=2), beat.amax(dim=2)], dim=1))
        return self.head(torch.cat([pooled, self.rhythm(rhythm)], dim=1))


def varied(typical: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Windows of the beats, as other recorders and other placings of the stickers might give them."""
    count = len(typical)

    def uniform(low: float, high: float, leads: int = 1) -> np.ndarray:
        return random.uniform(low, high, (count, leads, 1)).astype(np.float32)

    at = (features.WINDOW - BEFORE) * uniform(0.95, 1.05) + BEFORE + uniform(-6, 6)
    before = at.astype(int)
    share = (at - before).astype(np.float32)
    rows = np.arange(count)[:, None]
    beats = typical[rows, :, before[:, 0]].transpose(0, 2, 1) * (1 - share)
    beats += typical[rows, :, before[:, 0] + 1].transpose(0, 2, 1) * share
    beats[:, :, 1:-1] += uniform(-0.1, 0.15) * np.diff(beats, 2)  # another low-pass filter
    corner_hertz = uniform(-0.3, 0.2).clip(0)  # a recorder's own high-pass filter, which bends the ST segment
    beats -= (
        2 * np.pi * corner_hertz * (2 / HERTZ) * np.cumsum(beats - beats.mean(axis=2, keepdims=True), axis=2)
    )
    size = beats.std(axis=2, keepdims=True)
    beats += size * (
        uniform(-0.08, 0.08, 12)
        + uniform(-0.12, 0.12, 12) * np.linspace(-1, 1, beats.shape[2], dtype=np.float32)
    )
    beats += size * uniform(0, 0.1) * (random.random(beats.shape, np.float32) - 0.5)
    return beats * uniform(0.92, 1.08, 12)


def fit(examples: Examples, checkpoint: Path, *, seed: int, epochs: int = EPOCHS) -> Network:
    """Train, or carry on from the checkpoint: each epoch depends only on the seed and its number."""
    torch.manual_seed(seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network = Network(examples.rhythm.shape[1], examples.labels.shape[1]).to(device)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    steps = max(1, len(examples) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, epochs * steps, pct_start=0.15)
    parts: tuple[Any, ...] = (network, optimiser, schedule)
    done = 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint, map_location=device)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    weights = torch.full((examples.labels.shape[1],), 0.5, device=device)
    weights[: len(features.FINDINGS)] = 1
    for epoch in tqdm(range(done, epochs), checkpoint.stem, epochs, initial=done, mininterval=5):
        random = np.random.default_rng([seed, epoch])
        torch.manual_seed(int(random.integers(2**31)))
        for chosen in np.array_split(random.permutation(len(examples)), steps):
            beats, rhythm, labels, known = (
                torch.from_numpy(array).to(device) for array in _batch(examples[chosen], random)
            )
            loss = nn.functional.binary_cross_entropy_with_logits(
                network(beats, rhythm), labels, known * weights, reduction="sum"
            )
            optimiser.zero_grad()
            (loss / len(chosen)).backward()
            optimiser.step()
            schedule.step()
        save_checkpoint((epoch + 1, [part.state_dict() for part in parts]), checkpoint)
    return network.cpu().eval()


def _batch(examples: Examples, random: np.random.Generator) -> list[np.ndarray]:
    shown = examples.in_millivolts & (random.random(len(examples)) > VOLTAGES_HIDDEN)
    beats = features.channels(varied(examples.typical, random), shown)
    kept = np.tile(random.random((len(examples), 12, 1)) > 0.08, (1, 2, 1))  # no finding may rest on one lead
    known = np.isfinite(examples.labels).astype(np.float32)
    return [beats * kept, examples.rhythm, np.nan_to_num(examples.labels), known]


@torch.no_grad()
def logits(network: Network, examples: Examples, *, with_voltages: bool) -> np.ndarray:
    beats = features.channels(examples.typical[:, :, features.WINDOW], examples.in_millivolts & with_voltages)
    return network(torch.from_numpy(beats), torch.from_numpy(examples.rhythm))[
        :, : len(features.FINDINGS)
    ].numpy()
