"""A model is a folder: portable weights, and a card that describes and vouches for them."""

import hashlib
import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ml.wording import gettext_noop as _
from ml.wording import message, render, verbatim

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

SHIPPED = Path(__file__).parent / "models"
CARD = "card.json"
CARD_FIELDS = {
    "title",
    "version",
    "intended_use",
    "inputs",
    "training_data",
    "terms",
    "validation",
    "known_answer",
}


class HasKnownAnswer(Protocol):
    def known_answer(self) -> ArrayLike: ...


Loaded = TypeVar("Loaded", bound=HasKnownAnswer)


class ModelUnavailable(Exception):
    """The model is switched off, missing or damaged. The message says which, for the user."""

    def __init__(self, why: str, name: str = "") -> None:
        super().__init__(why, name)
        self.message = message(why, name=verbatim(name))

    def __str__(self) -> str:
        return render(self.message)


@dataclass(frozen=True)
class ModelFolder:
    name: str
    path: Path
    card: dict[str, Any]

    @property
    def version(self) -> str:
        return f"{self.name} {self.card['version']}"

    @property
    def checksum(self) -> str:
        return str(self.card["checksum"])

    def session(self, file: str) -> "InferenceSession":
        """Call this only after any fork: thread pools do not survive one."""
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # an arena keeps the memory of its largest run for ever
        return onnxruntime.InferenceSession(self.path / file, options, providers=["CPUExecutionProvider"])

    def check_known_answer(self, actual: ArrayLike, *, tolerance: float) -> None:
        expected = self.card["known_answer"]["output"]
        if np.shape(actual) != np.shape(expected) or not np.allclose(
            actual, expected, rtol=0, atol=tolerance
        ):
            raise ModelUnavailable(
                _("The %(name)s model failed its self-check, so it was not used."), self.name
            )


def site_models() -> Path | None:
    """Where a site keeps models that it trained itself. They are used in place of the shipped ones."""
    data_dir = os.environ.get("CARDIOWEB_DATA_DIR")
    return Path(data_dir) / "models" if data_dir else None


def installed() -> dict[str, Path]:
    roots = [root for root in (SHIPPED, site_models()) if root]
    return {card.parent.name: card.parent for root in roots for card in sorted(root.glob(f"*/{CARD}"))}


def switched_off() -> list[str]:
    return os.environ.get("CARDIOWEB_DISABLED_MODELS", "").replace(",", " ").split()


def is_switched_off(name: str) -> bool:
    return name in switched_off()


def open_model(name: str) -> ModelFolder:
    if is_switched_off(name):
        raise ModelUnavailable(_("This site has switched the %(name)s model off."), name)
    path = installed().get(name)
    if path is None:
        raise ModelUnavailable(_("The %(name)s model is not installed."), name)
    folder, shipped = open_folder(path), SHIPPED / name / CARD
    if shipped.exists() and _generation(folder.card) != _generation(json.loads(shipped.read_bytes())):
        raise ModelUnavailable(
            _(
                "This site's own %(name)s model was trained for another release, so it was not used. An admin must train it again, or remove it."
            ),
            name,
        )
    return folder


def _generation(card: dict[str, Any]) -> str:
    """A version's first number changes when the model's inputs or outputs do."""
    return str(card["version"]).partition(".")[0]


def load_checked(name: str, build: Callable[[ModelFolder], Loaded], *, tolerance: float) -> Loaded:
    """Built, and held to its known answer, once in each process and again if its files change."""
    folder = open_model(name)
    return _built(build, folder.path, tolerance, (os.getpid(), folder.checksum))


@lru_cache(maxsize=8)
def _built(
    build: Callable[[ModelFolder], Loaded],
    path: Path,
    tolerance: float,
    _process_and_checksum: tuple[int, str],
) -> Loaded:
    return build_checked(open_folder(path), build, tolerance=tolerance)


def build_checked(folder: ModelFolder, build: Callable[[ModelFolder], Loaded], *, tolerance: float) -> Loaded:
    model = build(folder)
    folder.check_known_answer(model.known_answer(), tolerance=tolerance)
    return model


def open_folder(path: Path) -> ModelFolder:
    damaged = ModelUnavailable(_("The %(name)s model's files are damaged, so it was not used."), path.name)
    try:
        card = json.loads((path / CARD).read_bytes())
        intact = card["checksum"] == _checksum(path, card["version"], card["files"])
    except (OSError, ValueError, KeyError) as error:
        raise damaged from error
    if not intact:
        raise damaged
    return ModelFolder(path.name, path, card)


def write_card(path: Path, card: dict[str, Any]) -> ModelFolder:
    """Seal the weights that are in the folder now."""
    if missing := CARD_FIELDS - card.keys():
        raise ValueError(f"A model card needs {sorted(missing)}.")
    files = sorted(file.name for file in path.iterdir() if file.is_file() and file.name != CARD)
    sealed = card | {"files": files, "checksum": _checksum(path, card["version"], files)}
    (path / CARD).write_text(json.dumps(sealed, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    return open_folder(path)


def _checksum(path: Path, version: str, files: list[str]) -> str:
    digest = hashlib.sha256(version.encode())
    for name in files:
        digest.update(name.encode())
        digest.update((path / name).read_bytes())
    return digest.hexdigest()
