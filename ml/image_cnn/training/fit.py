"""Fine-tunes one network: Adam, a plateau schedule, and the epoch that validates best."""

import copy
import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from ml.common.training.saving import save_checkpoint
from ml.image_cnn.pictures import MIDDLE, SIDE, VIEW
from ml.image_cnn.training import backbones
from ml.image_cnn.training.cohort import Case

BATCH = 24
LEARNING_RATE = 1e-3
PATIENCE = 5
CHECKPOINT_EPOCHS = 4
TURN_DEGREES, SHIFT_PIXELS = 20, 10
ZOOM = 0.1  # half the paper's, because a heart's size is part of its diagnosis
TONE = 0.15


@dataclass(frozen=True)
class Recipe:
    backbone: str
    classes: int
    epochs: int
    seed: int
    first_is_normal: bool
    draws: int = 3  # pictures of each case in an epoch
    varies_tone: bool = True


@dataclass(frozen=True)
class Fitted:
    network: backbones.Classifier
    curves: list[dict[str, float]]  # by epoch
    epoch: int  # the one that was kept, counting from 1


def fit(recipe: Recipe, fitting: list[Case], validation: list[Case], checkpoints: Path) -> Fitted:
    """Train, or carry on from the checkpoint: an epoch's draws depend only on the seed and its number."""
    torch.manual_seed(recipe.seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    checkpoint = checkpoints / f"image-cnn-{_fingerprint(recipe, fitting)}.pt"
    network = backbones.classifier(recipe.backbone, recipe.classes, pretrained=not checkpoint.exists())
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.Adam(
        [p for p in network.parameters() if p.requires_grad], LEARNING_RATE, fused=True
    )
    schedule = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, factor=0.3, patience=PATIENCE)
    parts: list[Any] = [network, optimiser, schedule]
    curves: list[dict[str, float]] = []
    best: dict[str, Tensor] = {}
    if checkpoint.exists():
        curves, best, states = torch.load(checkpoint, map_location=device)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    epochs = tqdm(range(len(curves), recipe.epochs), recipe.backbone, recipe.epochs, initial=len(curves))
    for epoch in epochs:
        figures = _learn(network, optimiser, fitting, recipe, epoch) | _validate(network, validation, recipe)
        schedule.step(figures["validation_loss"])
        curves.append(figures)
        if _best_epoch(curves) == len(curves):
            best = copy.deepcopy(network.state_dict())
        epochs.set_postfix(figures, refresh=False)
        if len(curves) % CHECKPOINT_EPOCHS == 0 or len(curves) == recipe.epochs:
            save_checkpoint((curves, best, [part.state_dict() for part in parts]), checkpoint)
    network.load_state_dict(best)
    return Fitted(network.cpu().eval(), curves, _best_epoch(curves))


def augmented(picture: np.ndarray, random: np.random.Generator, *, varies_tone: bool) -> np.ndarray:
    """One view of it: turned, zoomed, shifted, and perhaps flipped top to bottom."""
    angle, zoom, across, down, gain, bend = random.uniform(-1, 1, 6)
    transform = cv2.getRotationMatrix2D(((SIDE - 1) / 2,) * 2, TURN_DEGREES * angle, 1 + ZOOM * zoom)
    transform[:, 2] += SHIFT_PIXELS * np.array([across, down]) - (SIDE - VIEW) / 2
    view = np.stack(
        [cv2.warpAffine(each, transform, (VIEW, VIEW), borderMode=cv2.BORDER_REFLECT) for each in picture]
    )
    if varies_tone:
        view = (1 + TONE * gain) * view + TONE * bend * (np.abs(view) - 1)
    return (view[:, ::-1] if random.random() < 0.5 else view).astype(np.float32)


def _learn(
    network: backbones.Classifier,
    optimiser: torch.optim.Optimizer,
    cases: list[Case],
    recipe: Recipe,
    epoch: int,
) -> dict[str, float]:
    random = np.random.default_rng([recipe.seed, epoch])
    torch.manual_seed(int(random.integers(2**32)))
    order = random.permutation(np.repeat(np.arange(len(cases)), recipe.draws))
    network.train()
    outputs, labels = [], torch.tensor([cases[index].label for index in order])
    for batch in np.array_split(np.arange(len(order)), max(1, round(len(order) / BATCH))):
        pictures = (random.choice(cases[index].pictures) for index in order[batch])
        logits = network(
            np.stack([augmented(each, random, varies_tone=recipe.varies_tone) for each in pictures])
        )
        optimiser.zero_grad()
        _loss(logits, labels[batch], recipe).backward()
        optimiser.step()
        outputs.append(logits.detach())
    return _figures("training", torch.cat(outputs), labels, recipe)


@torch.no_grad()
def _validate(network: backbones.Classifier, cases: list[Case], recipe: Recipe) -> dict[str, float]:
    network.eval()
    views = np.concatenate([case.pictures[MIDDLE] for case in cases])
    logits = torch.cat([network(views[at : at + BATCH]) for at in range(0, len(views), BATCH)])
    by_case = torch.stack([each.mean(dim=0) for each in logits.split([len(case.pictures) for case in cases])])
    return _figures("validation", by_case, torch.tensor([case.label for case in cases]), recipe)


def _loss(logits: Tensor, labels: Tensor, recipe: Recipe) -> Tensor:
    """The mean of both tasks' cross-entropies: every class, and normal against affected."""
    loss = functional.cross_entropy(logits, labels)
    if not recipe.first_is_normal:
        return loss
    affected = logits[:, 1:].logsumexp(dim=1) - logits[:, 0]
    return (loss + functional.binary_cross_entropy_with_logits(affected, (labels > 0).float())) / 2


def _figures(part: str, logits: Tensor, labels: Tensor, recipe: Recipe) -> dict[str, float]:
    return {
        f"{part}_loss": round(_loss(logits, labels, recipe).item(), 4),
        f"{part}_accuracy": round((logits.argmax(dim=1) == labels).float().mean().item(), 4),
    }


def _best_epoch(curves: list[dict[str, float]]) -> int:
    return 1 + int(np.argmin([figures["validation_loss"] for figures in curves]))


def _fingerprint(recipe: Recipe, cases: list[Case]) -> str:
    """Other data or another recipe never resumes from this run's checkpoint, though a longer run does."""
    digest = hashlib.sha256(
        repr((replace(recipe, epochs=0), [(case.person, case.label) for case in cases])).encode()
    )
    for case in cases:
        digest.update(case.pictures.tobytes())
    return digest.hexdigest()[:16]
