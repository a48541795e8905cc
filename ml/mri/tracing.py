"""A study's stored masks with a reader's corrections, and whether they can be measured."""

from dataclasses import dataclass
from typing import IO

import cv2
import numpy as np

from ml.mri import outlines
from ml.mri.corrections import VENTRICLE_OF, Corrections, Unmeasurable
from ml.mri.measure import Heart
from ml.mri.preprocess import LV, MYOCARDIUM, RV
from ml.wording import gettext_noop as _
from ml.wording import message

MOST_RV_GROWTH = 1.15  # from end-diastole to end-systole; one that barely beats can seem to grow a little
LARGEST_CAVITY_BESIDE_A_SHUT_ONE_MM2 = 300  # 2 cm across
DRAW_THEM = _("Draw those that are missing.")


class Masks:
    """A study's labels, in the cine's own order of slices. It holds only the box around the heart, to stay small."""

    def __init__(
        self,
        labels: np.ndarray,
        spacing_mm: tuple[float, float],
        positions_mm: np.ndarray,
        orientation: tuple[float, ...] | None = None,
    ) -> None:
        """`labels` are (slices, phases, rows, columns)."""
        self.spacing_mm, self.positions_mm, self.orientation = spacing_mm, positions_mm, orientation
        self.slices, self.phases, *self._image_shape = labels.shape
        left, top, width, height = cv2.boundingRect(labels.max(axis=(0, 1)))
        self._box = np.s_[..., top : top + height, left : left + width]
        self._labels = labels[self._box].copy()
        # By the whole beat, so that no choice of phases turns the heart over.
        self.is_base_first = base_comes_first(self._labels.swapaxes(0, 1), positions_mm)

    @classmethod
    def from_npz(cls, file: IO[bytes], name: str = "labels") -> "Masks":
        """A NIfTI cine has no orientation, nor has one that 0.1.0 stored."""
        with np.load(file) as arrays:
            down, across = arrays["pixel_spacing_mm"].tolist()
            orientation = tuple(arrays.get("orientation", ())) or None
            labels = arrays[name if name in arrays else "labels"]
            return cls(labels, (down, across), arrays["slice_positions_mm"], orientation)

    @classmethod
    def proposed_in(cls, file: IO[bytes]) -> "Masks":
        """The network's labels before slices above the valve were cleared. 0.1.0 kept only the cleared ones."""
        file.seek(0)
        return cls.from_npz(file, "proposed")

    def labels_at(self, phase: int) -> np.ndarray:
        """(slices, rows, columns), on the cine's grid."""
        labels = np.zeros((self.slices, *self._image_shape), np.uint8)
        labels[self._box] = self._labels[:, phase]
        return labels


def base_comes_first(labels: np.ndarray, positions: np.ndarray) -> bool:
    """Both ventricles narrow towards the apex. `labels` are (phases, slices, rows, columns)."""
    areas = np.count_nonzero(labels, axis=(0, 2, 3))
    shown = positions[areas > 0.1 * areas.max()]
    return bool(np.average(positions, weights=areas**2.0) <= (shown[0] + shown[-1]) / 2)


@dataclass(frozen=True)
class Tracing:
    automatic: Masks
    corrections: Corrections

    def labels_at(self, phase: int) -> np.ndarray:
        """(slices, rows, columns), in the cine's order."""
        labels, spacing = self.automatic.labels_at(phase), self.automatic.spacing_mm
        redrawn = {
            (each.slice, each.border): each for each in self.corrections.redrawn if each.phase == phase
        }
        excluded = {(each.slice, each.ventricle) for each in self.corrections.excluded if each.phase == phase}
        for index in {index for index, _part in (*redrawn, *excluded)}:
            inside = outlines.regions(labels[index])
            for border, region in inside.items():
                if (index, VENTRICLE_OF[border]) in excluded:
                    region[:] = False
                elif outline := redrawn.get((index, border)):
                    region[:] = outlines.filled(outline.curves, region.shape, spacing)
            labels[index] = outlines.labelled(inside)
        return labels

    def heart(self) -> Heart:
        """Raises Unmeasurable if the outlines would give no true numbers."""
        self._require_to_fit()
        ed, es = self.labels_at(self.corrections.ed_phase), self.labels_at(self.corrections.es_phase)
        _require_whole_ventricles(ed, es)
        _require_no_missing_cavity(es, self.automatic.spacing_mm)
        order = slice(None, None, 1 if self.automatic.is_base_first else -1)
        positions = self.automatic.positions_mm[order]
        heart = Heart(ed[order], es[order], self.automatic.spacing_mm, np.abs(positions - positions[0]))
        _require_a_beat(heart)
        return heart

    def _require_to_fit(self) -> None:
        corrections, masks = self.corrections, self.automatic
        changed = [(each.slice, each.phase) for each in corrections.redrawn]
        changed += [(each.slice, each.phase) for each in corrections.excluded]
        frames = [*changed, (0, corrections.ed_phase), (0, corrections.es_phase)]
        if any(index >= masks.slices or phase >= masks.phases for index, phase in frames):
            raise Unmeasurable(_("The corrections don't fit this scan. Start again from its outlines."))
        if corrections.ed_phase == corrections.es_phase:
            raise Unmeasurable(_("End-diastole and end-systole are the same phase. Choose another for one."))


def _require_whole_ventricles(ed: np.ndarray, es: np.ndarray) -> None:
    cavity, wall = ((ed == label).any(axis=(1, 2)) for label in (LV, MYOCARDIUM))
    if cavity.sum() < 2 or not (es == LV).any():
        raise Unmeasurable(
            _("The LV cavity needs outlines on two slices at end-diastole, and on one at end-systole."),
            DRAW_THEM,
        )
    if not ((ed == RV).any() and (es == RV).any()):
        raise Unmeasurable(_("The RV needs an outline at both end-diastole and end-systole."), DRAW_THEM)
    _refuse_first(cavity & ~wall, _("Slice %(slice)s has no LV wall at end-diastole. Draw its outer border."))
    # A thick heart can squeeze its cavity shut, so at end-systole the wall alone will do.
    for region, sentence in (
        (ed == LV, _("Slice %(slice)s leaves a gap in the LV at end-diastole. Include it, or outline it.")),
        (
            es >= MYOCARDIUM,
            _("Slice %(slice)s leaves a gap in the LV at end-systole. Include it, or outline it."),
        ),
        (ed == RV, _("Slice %(slice)s leaves a gap in the RV at end-diastole. Include it, or outline it.")),
        (es == RV, _("Slice %(slice)s leaves a gap in the RV at end-systole. Include it, or outline it.")),
    ):
        is_shown = np.count_nonzero(region, axis=(1, 2)) > 0
        _refuse_first(_lies_between(is_shown) & ~is_shown, sentence)


def _require_no_missing_cavity(es: np.ndarray, spacing_mm: tuple[float, float]) -> None:
    """A thick heart narrows before it shuts, so a gap between two wide slices is an outline left out."""
    areas_mm2 = np.count_nonzero(es == LV, axis=(1, 2)) * np.prod(spacing_mm)
    shown = np.flatnonzero(areas_mm2)
    narrower_mm2 = np.minimum(areas_mm2[shown[:-1]], areas_mm2[shown[1:]])
    is_missing = np.zeros(len(es), bool)
    is_missing[shown[:-1] + 1] = (np.diff(shown) > 1) & (narrower_mm2 > LARGEST_CAVITY_BESIDE_A_SHUT_ONE_MM2)
    _refuse_first(is_missing, _("Slice %(slice)s has no LV cavity at end-systole. Draw its inner border."))


def _lies_between(is_shown: np.ndarray) -> np.ndarray:
    """From the first slice that is shown to the last."""
    return np.maximum.accumulate(is_shown) & np.maximum.accumulate(is_shown[::-1])[::-1]


def _refuse_first(is_wrong: np.ndarray, sentence: str) -> None:
    """Slices are numbered as the viewer numbers them."""
    if is_wrong.any():
        raise Unmeasurable(message(sentence, slice=int(is_wrong.argmax()) + 1))


def _require_a_beat(heart: Heart) -> None:
    volume = heart.volume_ml
    if volume(heart.es, LV) >= volume(heart.ed, LV):
        raise Unmeasurable(
            _(
                "The LV is no smaller at end-systole than at end-diastole. Check the two phases and their slices."
            )
        )
    if volume(heart.es, RV) > MOST_RV_GROWTH * volume(heart.ed, RV):
        raise Unmeasurable(
            _("The RV is larger at end-systole than at end-diastole. Check the two phases and their slices.")
        )
