"""The insides of the SVG charts of a network's training."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from predictions import plotting


@dataclass(frozen=True)
class TrainingChart:
    title: str
    form: str  # of its values
    training: Sequence[float]  # by epoch
    validation: Sequence[float]
    kept_epoch: int  # counting from 1

    def drawing(self) -> SafeString:
        epochs, top = len(self.training), max(1, math.ceil(max(*self.training, *self.validation)))
        plot = plotting.square(epochs, top)
        x_ticks = plotting.ticks(sorted(set(map(round, plotting.quarters(epochs)))))
        y_ticks = plotting.ticks(plotting.quarters(top), self.form)
        return (
            plotting.square_frame(plot, x_ticks, y_ticks, _("Epoch"), self.title)
            + plot.line(enumerate(self.training, 1), "rival")
            + plot.line(enumerate(self.validation, 1), "own")
            + plot.dot(self.kept_epoch, self.validation[self.kept_epoch - 1], 6)
        )


def charts(curves: list[dict[str, float]], kept_epoch: int) -> list[TrainingChart]:
    """Loss and accuracy, from the figures that training wrote for each epoch."""
    return [
        TrainingChart(
            title,
            form,
            [epoch[f"training_{measure}"] for epoch in curves],
            [epoch[f"validation_{measure}"] for epoch in curves],
            kept_epoch,
        )
        for measure, title, form in (("loss", _("Loss"), "g"), ("accuracy", _("Accuracy"), ".0%"))
    ]
