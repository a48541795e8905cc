"""What each paper reports, and which of our results stands beside it."""

from typing import NamedTuple

from ml.wording import gettext_noop as _


class Claim(NamedTuple):
    task: str
    method: str
    accuracy: float
    note: str


# A note has no % sign: a template doubles one before it looks a sentence up.
_SMOTE = _("On what seems to be a synthetic set with no signal.")
CLAIMS = (
    Claim("synthetic", "autoencoder_forest", 0.55, _SMOTE),
    Claim("synthetic", "blend", 0.67, _SMOTE),
    Claim("synthetic", "stacking", 0.65, _SMOTE),
    Claim("synthetic", "soft_voting", 0.65, _SMOTE),
    Claim(
        "cleveland",
        "cnn_svm",
        0.97,
        _("On UCI data, in the abstract. The paper's Table 5 gives 74.8 per cent."),
    ),
    Claim("cleveland", "hdpm", 0.891, _("On UCI data.")),
    Claim("cleveland", "cspso_drnn", 0.97, _("On 200 private records, which we cannot test.")),
    Claim("nhanes_stages", "anfis", 0.989, _("On 800 private records, which we cannot test.")),
)
