"""How good each model is, in sentences made from its card.

They name no data set, so they stay true of a model that a site has trained again.
"""

from dataclasses import dataclass
from typing import Any

from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _

from predictions.templatetags.figures import score

Card = dict[str, Any]


@dataclass(frozen=True)
class Performance:
    figure: str
    measure: str  # what the figure is
    tested: str  # on whom, and how


def heart_death(card: Card) -> Performance:
    validation = card["validation"]
    tested = _(
        "It learnt from %(learnt)s adults and was tested on %(tested)s others. Age alone scores %(age)s."
    ) % {
        "learnt": _number(card["training_data"]["people"]),
        "tested": _number(validation["all_adults"]["people"]),
        "age": score(validation["age_alone"]["c_index"]),
    }
    return Performance(score(validation["all_adults"]["c_index"]), _("AUC over time (C-index)"), tested)


def second_opinions(card: Card) -> Performance:
    opinions = [own for name, own in card["validation"].items() if name != "stages"]
    tested = _(
        "Tested on %(tested)s adults kept out of training, weighted to stand in for those followed for under "
        "ten years. This test differs from the heart-death model’s, so don’t compare the two figures."
    ) % {"tested": _number(opinions[0]["tested"])}
    return Performance(_span([own["auc"][0] for own in opinions]), _("AUC, from worst to best"), tested)


def coronary(card: Card) -> Performance:
    validation = card["validation"]
    hospitals = validation["hospitals"].values()
    tested = _(
        "Tested on %(people)s patients, with each of %(hospitals)s hospitals left out of training in turn. "
        "It scored %(span)s, depending on the hospital."
    ) % {
        "people": _number(sum(hospital["people"] for hospital in hospitals)),
        "hospitals": len(hospitals),
        "span": _span([hospital["auc"][0] for hospital in hospitals]),
    }
    auc = validation["mean_auc"]["as_recorded"][0]
    return Performance(score(auc), _("average AUC at a new hospital"), tested)


def twelve_lead(card: Card) -> Performance:
    fold = card["validation"]["fold_10"]
    tested = _(
        "Tested on %(records)s ECGs, each read by a version that had not seen its patient. It scores "
        "%(printed)s with only the parts that a usual printed page shows."
    ) % {
        "records": _number(fold["whole"]["records"]),
        "printed": score(fold["3x4"]["mean"]["auroc"]),
    }
    auc = fold["whole"]["mean"]["auroc"]
    return Performance(score(auc), _("average AUC over five broad findings"), tested)


def ecg_waves(card: Card) -> Performance:
    qt = card["validation"]["whole"]["qt"]
    tested = _(
        "This is the standard deviation of its differences from cardiologists’ marks on %(records)s ECGs, "
        "each read by a version that had not seen it."
    ) % {"records": _number(qt["of_those_measured"])}
    figure = _("%(error)s ms") % {"error": _number(qt["sd_ms"])}
    return Performance(figure, _("typical error in the QT interval"), tested)


def single_lead(card: Card) -> Performance:
    validation = card["validation"]["cross_validated"]
    tested = _(
        "Each of %(strips)s strips went to a version that had not seen it, and the figure is for those "
        "that got a result. It refused %(refused)s%% of the noisy ones."
    ) % {
        "strips": _number(card["training_data"]["strips"]),
        "refused": _number(100 * validation["noisy_strips_refused"]),
    }
    return Performance(score(validation["unweighted_auroc"]), _("AUC for atrial fibrillation"), tested)


def mri_outlines(card: Card) -> Performance:
    held_out = card["validation"]["acdc_held_out"]
    error = held_out["mean_absolute_error"]["lv_ef_percent"]["mean"]
    return _ejection_fraction(error, held_out["patients"], held_out["patients"] - held_out["refused"])


def echo_outlines(card: Card) -> Performance:
    validation = card["validation"]
    biplane = validation["biplane"]
    return _ejection_fraction(
        biplane["lv_ef_percent"]["mean_error"], validation["patients"], biplane["measured"]
    )


def mri_patterns(card: Card) -> Performance:
    held_out = card["validation"]["acdc_held_out"]
    own = held_out["with_body_size"]
    return _patterns_named(held_out["patients"], own["accuracy"], *own["interval_95"])


def mri_pictures(card: Card) -> Performance:
    validation = card["validation"]
    return _patterns_named(validation["people"]["held_out"], *validation["accuracy"])


def _ejection_fraction(error: float, patients: int, measured: int) -> Performance:
    tested = _(
        "It measured %(measured)s of %(patients)s patients kept out of training, and the figure compares "
        "those with an expert’s outlines."
    ) % {"patients": _number(patients), "measured": _number(measured)}
    figure = _("%(error)s points") % {"error": _number(error, 1)}
    return Performance(figure, _("average error in the left ejection fraction"), tested)


def _patterns_named(patients: int, accuracy: float, low: float, high: float) -> Performance:
    figure = _("%(right)s of %(all)s") % {"right": _number(accuracy * patients), "all": _number(patients)}
    tested = _(
        "These patients were kept out of training. The true share may be anywhere from %(low)s%% to "
        "%(high)s%% (95%% interval)."
    ) % {"low": _number(100 * low), "high": _number(100 * high)}
    return Performance(figure, _("patients given the right pattern"), tested)


def _span(aucs: list[float]) -> str:
    return _("%(low)s to %(high)s") % {"low": score(min(aucs)), "high": score(max(aucs))}


def _number(value: float, decimals: int = 0) -> str:
    # float() refuses a figure that the card leaves empty, which floatformat would print as nothing.
    return floatformat(float(value), f"{decimals}g")
