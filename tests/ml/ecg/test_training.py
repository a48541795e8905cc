import csv

import numpy as np
import pytest
import torch

from ml.ecg import model
from ml.ecg.training import fit, ptbxl
from ml.ecg.training.build import train
from ml.model_folder import open_folder
from ml.refusal import Refusal
from tests.ml.readers.recordings import fibrillating, heartbeats, wfdb
from tests.ml.readers.synthetic import write_folder

STATEMENTS = """\
,diagnostic,form,rhythm,diagnostic_class,diagnostic_subclass
NORM,1.0,,,NORM,NORM
IMI,1.0,,,MI,IMI
NDT,1.0,1.0,,STTC,STTC
LAFB,1.0,,,CD,LAFB/LPFB
LVH,1.0,,,HYP,LVH
SR,,,1.0,,
AFIB,,,1.0,,
"""
HEALTHY, ILL = {"NORM": 100.0, "SR": 0.0}, dict.fromkeys(["IMI", "NDT", "LAFB", "LVH", "AFIB"], 100.0)


def published(folder, folds, patient=lambda number: number):
    """Laid out as PhysioNet's download is."""
    (folder / "scp_statements.csv").write_text(STATEMENTS)
    with (folder / "ptbxl_database.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["ecg_id", "patient_id", "scp_codes", "strat_fold", "filename_lr"])
        for number, fold in enumerate(np.repeat(folds, 6)):
            leads = (fibrillating if number % 2 else heartbeats)(hertz=100, seed=number)
            write_folder(folder / "records100", wfdb(leads, f"{number}_lr", hertz=100))
            table.writerow(
                [number, patient(number), (HEALTHY, ILL)[number % 2], fold, f"records100/{number}_lr"]
            )
    return folder


def test_the_published_layout_trains_a_model_that_can_be_served(tmp_path, monkeypatch):
    monkeypatch.setattr("ml.ecg.training.validation.RESAMPLES", 5)
    train(published(tmp_path, [1, 2, 10]), tmp_path, checkpoints=tmp_path, seed=0, epochs=12)
    folder = model.checked(open_folder(tmp_path / "ecg")).folder
    assert folder.card["training_data"]["records"] == 12
    assert folder.card["validation"]["folds"] == [10]
    assert folder.card["validation"]["all"]["findings"]["atrial_fibrillation"]["auroc"] == 1


def test_an_interrupted_run_resumes_to_the_same_network(tmp_path, monkeypatch):
    examples = ptbxl.prepare(published(tmp_path, [1]), ptbxl.entries(tmp_path))
    whole = fit.fit(examples, tmp_path / "whole.pt", seed=3, epochs=4)
    with monkeypatch.context() as patch:
        patch.setattr(fit, "tqdm", lambda epochs, *arguments, **options: epochs[:2])
        fit.fit(examples, tmp_path / "halves.pt", seed=3, epochs=4)
    resumed = fit.fit(examples, tmp_path / "halves.pt", seed=3, epochs=4)
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict())


def test_data_that_cannot_give_an_honest_figure_is_refused(tmp_path):
    with pytest.raises(Refusal, match="neither"):
        ptbxl.entries(tmp_path)
    with pytest.raises(Refusal, match="two folds"):
        ptbxl.entries(published(tmp_path, [1, 9], patient=lambda number: number % 6))
    with pytest.raises(Refusal, match="folds 9 and 10"):
        train(published(tmp_path, [1, 2]), tmp_path, checkpoints=tmp_path, seed=0)
