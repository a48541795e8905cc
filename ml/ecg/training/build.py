"""Builds the ECG model's folder.

Each of folds 1 to 8 is left out by one network. The networks are averaged, and calibrated on what each
said of the fold that it never saw. Folds 9 and 10 are used for the card's figures alone.
"""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
import torch
from sklearn.linear_model import LogisticRegression

from ml.common.training.saving import as_onnx
from ml.ecg import features
from ml.ecg.model import NAME, Model
from ml.ecg.training import fit, ptbxl
from ml.ecg.training.recorders import RECORDERS
from ml.ecg.training.validation import validation
from ml.model_folder import ModelFolder, write_card
from ml.refusal import Refusal

LAST_TRAINING_FOLD = 8
VOLTAGE_WEIGHT = 0.2  # scales those terms down, so that the penalty holds them tighter than the network's own
CARD = {
    "title": "Six findings on a resting 12-lead ECG",
    "version": "1.0",
    "intended_use": "The chance that a cardiologist would report each finding on an adult's resting ECG, among "
    "people like those of PTB-XL. It can't tell an old infarct from a new one, and never rules one out. Not "
    "validated on children, paced rhythms, or rates outside 30 to 180 a minute.",
    "inputs": "The median beat of each lead and the gaps between beats, prepared by ml.ecg.beats and "
    "ml.ecg.features.",
    "outputs": features.FINDINGS,
    "terms": "The ECG model was trained on the PTB-XL data set (Wagner et al. 2020, CC BY 4.0).",
}
PTB_XL = (
    'PTB-XL. P. Wagner, N. Strodthoff, R.-D. Bousseljot, et al., "PTB-XL, a large publicly available '
    'electrocardiography dataset", Scientific Data 7:154, 2020, doi:10.13026/kfzx-aw45. CC BY 4.0.'
)


def train(data: Path, out: Path, *, checkpoints: Path, seed: int, epochs: int = fit.EPOCHS) -> None:
    listed = ptbxl.entries(data)
    examples = ptbxl.prepare(data, listed)
    training, held_out = (
        examples[examples.fold <= LAST_TRAINING_FOLD],
        examples[examples.fold > LAST_TRAINING_FOLD],
    )
    _require_enough(training, held_out)
    networks, unseen = [], np.zeros((2, len(training), len(features.FINDINGS)))
    for fold in np.unique(training.fold).tolist():
        left_out = training.fold == fold
        checkpoint = checkpoints / f"ecg-seed{seed}-without-fold{fold}.pt"
        networks.append(fit.fit(training[~left_out], checkpoint, seed=100 * seed + fold, epochs=epochs))
        for with_voltages in (False, True):
            unseen[int(with_voltages), left_out] = fit.logits(
                networks[-1], training[left_out], with_voltages=with_voltages
            )
    measured = training[training.in_millivolts]
    normal = measured[measured.labels[:, 0] == 1]
    fitted = {  # both on the same records, so that hiding the voltages moves no finding on average
        "shape_only": _calibration(unseen[0, training.in_millivolts], measured, with_voltages=False),
        "with_voltages": _calibration(unseen[1, training.in_millivolts], measured, with_voltages=True),
        "usual_beat": features.channels(normal.typical[:, :, features.WINDOW], normal.in_millivolts).mean(
            axis=0
        ),
    }
    # Put in place only when whole, since a site may be about to load it.
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        _export(networks, training, folder / "network.onnx")
        rounded = {name: values.astype(float).round(4).tolist() for name, values in fitted.items()}
        (folder / "parameters.json").write_text(json.dumps(rounded, separators=(",", ":")) + "\n")
        model = Model(ModelFolder(NAME, folder, {}))
        card: dict[str, Any] = CARD | {
            "training_data": {"source": PTB_XL, "records": len(training), "in_millivolts": len(measured)},
            "validation": {
                "records_read": len(examples),
                "records_offered": len(listed),
                **validation(model, held_out, _rerecorded(data, listed), seed=seed),
            },
            "known_answer": {"input": "ml.ecg.model.Model.known_answer", "output": model.known_answer()},
        }
        write_card(folder, card)
        shutil.copytree(folder, out / NAME, dirs_exist_ok=True)
        (out / NAME).chmod(out.stat().st_mode)


def _rerecorded(data: Path, listed: list[ptbxl.Entry]) -> dict[str, ptbxl.Examples]:
    held_out = [entry for entry in listed if entry.fold > LAST_TRAINING_FOLD]
    measured = [entry for entry in held_out if ptbxl.read_ecg(data, entry).in_millivolts]
    return {name: ptbxl.prepare(data, measured, recorder) for name, recorder in RECORDERS.items()}


def _require_enough(training: ptbxl.Examples, held_out: ptbxl.Examples) -> None:
    if len(np.unique(training.fold)) < 2:
        raise Refusal(f"Training needs at least two of the folds from 1 to {LAST_TRAINING_FOLD}.")
    for name, part in (("training folds", training), ("folds 9 and 10", held_out)):
        for finding, labels in zip(features.FINDINGS, part.labels[part.in_millivolts].T, strict=False):
            if not {0, 1} <= set(labels):
                raise Refusal(f"The {name} need records in mV both with and without the finding {finding}.")


def _calibration(logits: np.ndarray, examples: ptbxl.Examples, *, with_voltages: bool) -> np.ndarray:
    """(terms, findings): a logistic regression on each finding's logit, and for hypertrophy the voltages."""
    terms = features.calibration_terms(logits, examples.typical)
    count = len(features.FINDINGS)
    weights = np.zeros((terms.shape[1], count))
    for index, finding in enumerate(features.FINDINGS):
        scale = np.zeros(terms.shape[1])
        scale[index] = 1
        if with_voltages and finding == "hypertrophy":
            scale[count:-1] = VOLTAGE_WEIGHT
        known = np.isfinite(examples.labels[:, index])
        regression = LogisticRegression(C=10, max_iter=1000).fit(
            terms[known] * scale, examples.labels[known, index]
        )
        weights[:, index] = regression.coef_[0] * scale
        weights[-1, index] = regression.intercept_[0]
    return weights


class _Average(torch.nn.Module):
    def __init__(self, networks: list[fit.Network]) -> None:
        super().__init__()
        self.networks = torch.nn.ModuleList(networks)

    def forward(self, beat: torch.Tensor, rhythm: torch.Tensor) -> torch.Tensor:
        logits = torch.stack([network(beat, rhythm) for network in self.networks])
        return logits.mean(dim=0)[:, : len(features.FINDINGS)]


def _export(networks: list[fit.Network], examples: ptbxl.Examples, path: Path) -> None:
    inputs = {
        "beat": torch.zeros(2, fit.CHANNELS, len(features.WINDOW)),
        "rhythm": torch.zeros(2, examples.rhythm.shape[1]),
    }
    free_axes = [{0: torch.export.Dim("count")}, {0: torch.export.Dim.DYNAMIC}]
    onnx.save(as_onnx(_Average(networks), inputs, "logits", free_axes), path)
