from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils.module_loading import import_string

from ml import model_folder
from ml.refusal import Refusal

# By name, because a site that only serves does not have the training libraries.
TRAINERS = {
    "risk": "ml.tabular.training.risk.train",
    "opinions": "ml.tabular.training.opinions.train",
    "workup": "ml.tabular.training.workup.train",
    "mri": "ml.mri.training.train",
    "echo": "ml.echo.training.build.train",
    "image-cnn": "ml.image_cnn.training.train",
    "ecg": "ml.ecg.training.twelve_lead.build.train",
    "single-lead-ecg": "ml.ecg.training.single_lead.build.train",
    "ecg-waves": "ml.ecg.training.delineation.build.train",
}


class Command(BaseCommand):
    help = "Train a model. Run it again with the same options to resume."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", choices=TRAINERS)
        parser.add_argument(
            "--data", type=Path, required=True, help="See docs/reference/training.md for the layout."
        )
        parser.add_argument(
            "--out",
            type=Path,
            default=model_folder.site_models(),
            help="By default the site's own models folder, which it uses in place of the shipped models.",
        )
        parser.add_argument("--checkpoints", type=Path, help="By default, in the data folder.")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--backbones", nargs="+", metavar="NAME", help="For image-cnn: timm's names.")
        parser.add_argument("--epochs", type=int, help="For image-cnn.")

    def handle(
        self, *, model: str, data: Path, out: Path, checkpoints: Path | None, seed: int, **options: Any
    ) -> None:
        if not data.is_dir():
            raise CommandError(f"{data} is not a folder.")
        chosen = {name: options[name] for name in ("backbones", "epochs") if options[name] is not None}
        if chosen and model != "image-cnn":
            raise CommandError("--backbones and --epochs are only for image-cnn.")
        checkpoints = checkpoints or settings.DATA_DIR / "checkpoints" / f"{model}-{seed}"
        for folder in (out, checkpoints):
            folder.mkdir(parents=True, exist_ok=True)
        try:
            import_string(TRAINERS[model])(data, out, checkpoints=checkpoints, seed=seed, **chosen)
        except ModuleNotFoundError as error:
            raise CommandError(
                f"Training needs {error.name}. `./run test` installs the training libraries."
            ) from error
        except Refusal as refusal:
            raise CommandError(refusal) from refusal
        self.stdout.write(
            f"Wrote the model to {out}. A running site picks up its own models when it restarts."
        )
