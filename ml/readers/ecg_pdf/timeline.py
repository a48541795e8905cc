"""Puts a page's columns, its rhythm strips, and then the pages on one timeline, as (12, samples) with NaN."""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ml.readers.ecg_pdf import signals
from ml.readers.ecg_pdf.refusals import UNKNOWN_LEADS, unreadable
from ml.readers.ecg_pdf.signals import Curve
from ml.readers.exams import LEADS
from ml.wording import gettext_noop as _
from ml.wording import message

SAME_COLUMN_S = 0.4
MAX_HIDDEN_S = 0.3  # of a column's end, to make room for a gap or a pulse
MIN_PART_S, WHOLE_ECG_S = 4, 9  # twelve leads that last between these go on over the page
OTHER_LEAD, SAME_LEAD, SURELY_SAME_LEAD = 0.4, 0.8, 0.95  # of signals.likeness
LIKE_BEATS, ALIGNED_BEATS, SAME_BEATS = 0.45, 0.8, 0.97  # of signals.beat_agreement
RECORDED_TOGETHER = 0.9  # of signals.explained
MAX_JOIN_SLOPES_MV = 0.3  # from sample to sample, on both sides of a join together
SLIPS_S = (-0.03, -0.015, 0.015, 0.03)


class Column(NamedTuple):
    left: float  # in seconds from the page's left
    leads: np.ndarray


def page_timeline(curves: list[Curve], hertz: float) -> np.ndarray:
    """Of the leads that the page shows."""
    curves = sorted(curves, key=lambda curve: curve.start)
    named = [curve for curve in curves if curve.lead]
    second = next((each.start for each in named if each.start > named[0].start + SAME_COLUMN_S), np.inf)
    strips = [each for each in curves if not each.lead or each.start < second < each.end - 1]
    strips = [each for each in strips if abs(each.start - named[0].start) < SAME_COLUMN_S]
    columns = _columns([each for each in named if not any(each is strip for strip in strips)], hertz)
    if not columns:
        raise unreadable(_("We can't tell how its leads are laid out."))
    rhythm = [each.sampled(hertz, columns[0].left) for each in strips]
    leads = _overlaid(_in_sequence(columns, hertz))
    if len(columns) > 1 and _are_simultaneous(columns, rhythm, hertz):
        leads = _overlaid(column.leads for column in columns)
    for strip, values in zip(strips, rhythm, strict=True):
        leads = _with_strip(leads, strip.lead, values, hertz)
    return leads


def with_page(earlier: np.ndarray, page: np.ndarray, hertz: float) -> np.ndarray | None:
    """None if the page is of another recording."""
    shared = np.flatnonzero(printed(earlier) & printed(page))
    if not len(shared):
        agreement = signals.beat_agreement(earlier, page, hertz)
        is_whole = page.shape[1] > WHOLE_ECG_S * hertz
        if (is_whole and agreement > LIKE_BEATS) or _coincide(earlier, page, hertz):
            return _overlaid([earlier, page])
        return _overlaid([earlier, _delayed(page, _whole(earlier.shape[1], hertz))])
    likenesses = np.array([signals.likeness(earlier[lead], page[lead], hertz) for lead in shared])
    if (likenesses > SAME_LEAD).any() and not (likenesses <= SAME_LEAD).any():
        return _overlaid([page, earlier])
    end = np.flatnonzero(np.isfinite(earlier[shared]).any(axis=0))[-1] + 1
    if len(earlier) == len(LEADS) and printed(earlier).all() and not MIN_PART_S < end / hertz < WHOLE_ECG_S:
        return None
    return _overlaid([earlier, _carried_on(earlier[:, :end], page, hertz)])


def strip_timeline(rows: list[Curve], hertz: float) -> np.ndarray:
    """One lead that runs on from row to row, as (1, samples)."""
    samples = [row.sampled(hertz, row.start)[None] for row in rows]
    if len(samples) > 1 and _are_different_leads(samples, hertz):
        raise unreadable(UNKNOWN_LEADS)
    strip = samples[0]
    for row in samples[1:]:
        strip = _overlaid([strip, _carried_on(strip, row, hertz)])
    return strip - np.nanmedian(strip)


def printed(leads: np.ndarray) -> np.ndarray:
    return np.isfinite(leads).any(axis=1)


def _are_different_leads(rows: list[np.ndarray], hertz: float) -> bool:
    """Leads without labels show the same beats in different shapes and sizes."""
    pairs = list(combinations(rows[:4], 2))
    agreement = np.median([signals.beat_agreement(one, other, hertz) for one, other in pairs])
    quarters = [part for row in rows for part in np.array_split(np.nan_to_num(np.diff(row[0])), 4)]
    sizes = [np.quantile(np.abs(part), 0.99) for part in quarters if len(part)]
    is_aligned = agreement > (LIKE_BEATS if max(sizes) > 2 * min(sizes) else ALIGNED_BEATS)
    return is_aligned and any(signals.likeness(one[0], other[0], hertz) < OTHER_LEAD for one, other in pairs)


def _columns(curves: list[Curve], hertz: float) -> list[Column]:
    columns: list[Column] = []
    for curve in curves:
        if not columns or curve.start > columns[-1].left + SAME_COLUMN_S:
            columns.append(Column(curve.start, np.full((len(LEADS), 0), np.nan)))
        left, leads = columns[-1]
        index, values = LEADS.index(str(curve.lead)), curve.sampled(hertz, left)
        if signals.likeness(leads[index], values, hertz) < SAME_LEAD:
            raise unreadable(message(_("Two different traces are labelled %(lead)s."), lead=str(curve.lead)))
        columns[-1] = Column(left, _overlaid([_alone(index, values), leads]))
    return columns


def _in_sequence(columns: list[Column], hertz: float) -> list[np.ndarray]:
    """A gap between columns either hides a moment or is only space. An ECG lasts whole seconds."""
    count, shown = len(columns), max(column.leads.shape[1] for column in columns) / hertz
    pitch = (columns[-1].left - columns[0].left) / max(count - 1, 1)
    pitch_error, shown_error = (abs(count * each - round(count * each)) for each in (pitch, shown))
    gap = pitch - shown
    if gap > MAX_HIDDEN_S or (gap > 0.005 and shown_error < max(pitch_error, 0.02)):
        starts = [index * _whole(round(shown * hertz), hertz) for index in range(count)]
    else:
        starts = [round((column.left - columns[0].left) * hertz) for column in columns]
    return [_delayed(column.leads, start) for column, start in zip(columns, starts, strict=True)]


def _are_simultaneous(columns: list[Column], strips: list[np.ndarray], hertz: float) -> bool:
    first, *later = (column.leads for column in columns)
    if printed(first)[:6].any() and printed(later[0])[:6].any():
        return signals.limb_misfit(_overlaid([first, later[0]]), hertz) < signals.MAX_LIMB_MISFIT
    for strip in strips:
        at_once, in_turn = (
            np.mean([signals.explained(leads, strip[None], hertz) for leads in placed])
            for placed in (later, _in_sequence(columns, hertz)[1:])
        )
        if signals.beat_agreement(first, strip[None], hertz) > LIKE_BEATS:
            return bool(at_once > in_turn)
    return all(_coincide(first, leads, hertz) for leads in later)


def _coincide(one: np.ndarray, other: np.ndarray, hertz: float) -> bool:
    """A steady pulse can put later beats in about the same places, but seldom to the millisecond."""
    agreement = signals.beat_agreement(one, other, hertz)
    if not ALIGNED_BEATS < agreement < SAME_BEATS:
        return agreement >= SAME_BEATS
    one, other = one[printed(one)], other[printed(other)]
    fits = [
        signals.explained(one, moved, hertz) + signals.explained(moved, one, hertz)
        for moved in (_delayed(other, slip * hertz) for slip in (0, *SLIPS_S))
    ]
    return int(np.argmax(fits)) == 0


def _with_strip(leads: np.ndarray, lead: str | None, strip: np.ndarray, hertz: float) -> np.ndarray:
    """A strip fills the lead that it repeats. One that was recorded at another time is left out."""
    likenesses = np.nan_to_num([signals.likeness(each, strip, hertz) for each in leads])
    index = LEADS.index(lead) if lead else int(likenesses.argmax())
    if likenesses[index] > (SAME_LEAD if lead else SURELY_SAME_LEAD):
        return _overlaid([_alone(index, strip), leads])
    if lead and not printed(leads)[index]:  # the page before may show that lead
        is_in_step = signals.beat_agreement(leads, strip[None], hertz) > LIKE_BEATS
        return _overlaid([_alone(index, strip), leads]) if is_in_step else leads
    is_together = signals.explained(leads, strip[None], hertz) > RECORDED_TOGETHER
    if lead and (is_together or likenesses.max() > SAME_LEAD):
        raise unreadable(
            message(_("Its rhythm strip is not the lead %(lead)s that it shows above."), lead=str(lead))
        )
    return leads


def _carried_on(earlier: np.ndarray, later: np.ndarray, hertz: float) -> np.ndarray:
    """Placed after `earlier`, with each lead that runs on raised or lowered to meet it."""
    start = _whole(earlier.shape[1], hertz)
    before, after = earlier[:, :start][:, -2:], later[:, :2]
    step = before[:, -1] + (np.diff(before) + np.diff(after))[:, 0] / 2 - after[:, 0]
    # Within a QRS complex the ends don't meet, so there the baselines are matched.
    is_level = np.ptp(before, axis=1) + np.ptp(after, axis=1) < MAX_JOIN_SLOPES_MV
    baselines = [
        np.median(np.nan_to_num(each), axis=1)
        for each in (earlier[:, -round(hertz) :], later[:, : round(hertz)])
    ]
    runs_on = np.isfinite(earlier[:, -round(hertz) :]).any(axis=1)
    return _delayed(later + (np.where(is_level, step, baselines[0] - baselines[1]) * runs_on)[:, None], start)


def _whole(samples: int, hertz: float) -> int:
    """A row's last sample may be left out, or repeated on the next."""
    halves = round(round(2 * samples / hertz) / 2 * hertz)
    return halves if abs(halves - samples) < 0.03 * hertz else samples


def _alone(index: int, values: np.ndarray) -> np.ndarray:
    leads = np.full((len(LEADS), len(values)), np.nan)
    leads[index] = values
    return leads


def _delayed(values: np.ndarray, samples: float) -> np.ndarray:
    count = round(samples)
    return np.concatenate(
        [np.full((*values.shape[:-1], max(count, 0)), np.nan), values[..., max(-count, 0) :]], -1
    )


def _overlaid(parts: Iterable[np.ndarray]) -> np.ndarray:
    """The first wins where two have a sample."""
    layers = list(parts)
    whole = np.full((len(layers[0]), max(each.shape[1] for each in layers)), np.nan)
    for layer in reversed(layers):
        np.copyto(whole[:, : layer.shape[1]], layer, where=np.isfinite(layer))
    return whole
