"""From an echo's apical clips to their tracings and measurements."""

from dataclasses import dataclass

from ml.echo.discs import measure
from ml.echo.network import Network
from ml.echo.results import Measurements
from ml.echo.tracing import Tracing, trace
from ml.readers.exams import EchoFrames, EchoView
from ml.refusal import Refusal
from ml.wording import Message, message
from ml.wording import gettext_noop as _


@dataclass(frozen=True)
class EchoAnalysis:
    tracings: dict[EchoView, Tracing]
    measurements: Measurements

    @property
    def warnings(self) -> tuple[Message, ...]:
        of_clips = (_of_clip(view, text) for view, each in self.tracings.items() for text in each.warnings)
        return (*of_clips, *self.measurements.warnings)


def _of_clip(view: EchoView, said: str | Message) -> Message:
    return message(_("%(view)s clip: %(said)s"), view=view.value, said=said)


def analyse(
    four_chamber: EchoFrames, two_chamber: EchoFrames | None = None, *, network: Network | None = None
) -> EchoAnalysis:
    """Raises `Refusal`, naming the clip, if either shows no plausible ventricle, and `ModelUnavailable`."""
    tracings = {}
    for view, clip in ((EchoView.A4C, four_chamber), (EchoView.A2C, two_chamber)):
        try:
            if clip:
                tracings[view] = trace(clip, view, network=network)
        except Refusal as refusal:
            raise Refusal(_of_clip(view, refusal.message)) from refusal
    return EchoAnalysis(tracings, measure(*(tracing.beat for tracing in tracings.values())))
