"""The class of a common heart medicine, from its generic name. Any other stays unrecognised."""

import re
from collections.abc import Iterable
from enum import StrEnum

from ml.inputs.fields import without_accents
from ml.wording import gettext_noop as _


class MedicineClass(StrEnum):
    STATIN = "statin"
    OTHER_LIPID_LOWERING = "other_lipid_lowering"
    ACE_INHIBITOR = "ace_inhibitor"
    ANGIOTENSIN_RECEPTOR_BLOCKER = "angiotensin_receptor_blocker"
    CALCIUM_CHANNEL_BLOCKER = "calcium_channel_blocker"
    THIAZIDE_DIURETIC = "thiazide_diuretic"
    LOOP_DIURETIC = "loop_diuretic"
    POTASSIUM_SPARING_DIURETIC = "potassium_sparing_diuretic"
    BETA_BLOCKER = "beta_blocker"
    ALPHA_BLOCKER = "alpha_blocker"
    OTHER_BLOOD_PRESSURE = "other_blood_pressure"
    ANTICOAGULANT = "anticoagulant"
    ANTIPLATELET = "antiplatelet"
    DIABETES = "diabetes"

    @property
    def label(self) -> str:
        return _CLASSES[self][0]


_FOR_CHOLESTEROL, _FOR_PRESSURE = ("cholesterol_medication",), ("bp_medication",)
# Each one's label, the catalogue's questions to which it says yes, and its generic names.
_CLASSES: dict[MedicineClass, tuple[str, tuple[str, ...], str]] = {
    MedicineClass.STATIN: (
        _("Statin"),
        ("statin", *_FOR_CHOLESTEROL),
        "atorvastatin fluvastatin lovastatin pitavastatin pravastatin rosuvastatin simvastatin",
    ),
    MedicineClass.OTHER_LIPID_LOWERING: (
        _("Other cholesterol medicine"),
        _FOR_CHOLESTEROL,
        "alirocumab bempedoic bezafibrate cholestyramine ciprofibrate colesevelam colestipol colestyramine "
        "evinacumab evolocumab ezetimibe fenofibrate fenofibric gemfibrozil icosapent inclisiran lomitapide",
    ),
    MedicineClass.ACE_INHIBITOR: (
        _("ACE inhibitor"),
        _FOR_PRESSURE,
        "benazepril captopril cilazapril enalapril fosinopril imidapril lisinopril moexipril perindopril "
        "quinapril ramipril trandolapril zofenopril",
    ),
    MedicineClass.ANGIOTENSIN_RECEPTOR_BLOCKER: (
        _("Angiotensin receptor blocker"),
        _FOR_PRESSURE,
        "azilsartan candesartan eprosartan irbesartan losartan olmesartan telmisartan valsartan",
    ),
    MedicineClass.CALCIUM_CHANNEL_BLOCKER: (
        _("Calcium channel blocker"),
        _FOR_PRESSURE,
        "amlodipine cilnidipine diltiazem felodipine isradipine lacidipine lercanidipine levamlodipine "
        "nicardipine nifedipine nisoldipine nitrendipine verapamil",
    ),
    MedicineClass.THIAZIDE_DIURETIC: (
        _("Thiazide diuretic"),
        _FOR_PRESSURE,
        "bendroflumethiazide chlorothiazide chlortalidone chlorthalidone hct hctz hydrochlorothiazide "
        "indapamide metolazone xipamide",
    ),
    MedicineClass.LOOP_DIURETIC: (  # given for swelling far more often than for blood pressure
        _("Loop diuretic"),
        (),
        "bumetanide frusemide furosemide torasemide torsemide",
    ),
    MedicineClass.POTASSIUM_SPARING_DIURETIC: (
        _("Potassium-sparing diuretic"),
        _FOR_PRESSURE,
        "amiloride eplerenone spironolactone triamterene",
    ),
    MedicineClass.BETA_BLOCKER: (
        _("Beta blocker"),
        _FOR_PRESSURE,
        "acebutolol atenolol betaxolol bisoprolol carvedilol celiprolol labetalol metoprolol nadolol nebivolol "
        "pindolol propranolol timolol",
    ),
    MedicineClass.ALPHA_BLOCKER: (_("Alpha blocker"), _FOR_PRESSURE, "doxazosin prazosin terazosin"),
    MedicineClass.OTHER_BLOOD_PRESSURE: (
        _("Other blood pressure medicine"),
        _FOR_PRESSURE,
        "aliskiren aprocitentan clonidine hydralazine methyldopa minoxidil moxonidine rilmenidine",
    ),
    MedicineClass.ANTICOAGULANT: (
        _("Anticoagulant"),
        ("anticoagulant", "antithrombotic"),
        "acenocoumarol apixaban dabigatran dalteparin edoxaban enoxaparin fondaparinux phenprocoumon "
        "rivaroxaban tinzaparin warfarin",
    ),
    MedicineClass.ANTIPLATELET: (
        _("Antiplatelet"),
        ("antithrombotic",),
        "aas acetylsalicylic aspirin cilostazol clopidogrel dipyridamole prasugrel ticagrelor ticlopidine",
    ),
    MedicineClass.DIABETES: (  # many are also given for the heart, the kidneys or weight, so none proves diabetes
        _("Diabetes medicine"),
        (),
        "acarbose alogliptin canagliflozin dapagliflozin dulaglutide empagliflozin ertugliflozin exenatide "
        "glibenclamide gliclazide glimepiride glipizide glyburide insulin linagliptin liraglutide lixisenatide "
        "metformin nateglinide pioglitazone repaglinide saxagliptin semaglutide sitagliptin tirzepatide "
        "vildagliptin",
    ),
}
# Mostly for the eyes or the scalp, so they count only where they are said to be swallowed.
_MOSTLY_APPLIED = ("betaxolol", "minoxidil", "timolol")
_SWALLOWED = re.compile(r"\b(tab(leta?)?s?|oral(ly)?|by mouth|comprimidos?|pastillas?|por (la )?boca)\b")
_APPLIED = re.compile(
    r"\b(eyes?|eyedrops?|ophth\w*|ocular(es)?|topical\w*|cream|ointment|gel(?! ?cap)"
    r"|ojos?|colirios?|oftalm\w*|topic[ao]s?|crema|pomada|unguento)\b"
)
# Supplies that are named for a medicine, and painkillers that hold some aspirin.
_SOMETHING_ELSE = re.compile(
    r"\b(needles?|insulin syringes?|insulin-like|aspirin[- ]free|non-?aspirin"
    r"|acetaminophen|paracetamol|caffeine|codeine|oxycodone|butalbital"
    r"|agujas?|jering\w+ (de|para) insulina|sin aspirina|acetaminofeno?|cafeina|codeina|oxicodona)\b"
)
# Where Spanish spells a generic name otherwise, as in hidroclorotiazida and espironolactona.
_SAME_SOUND = {"ph": "f", "th": "t", "ch": "c", "z": "c", "y": "i", "ou": "u", "qu": "k", "esp": "sp"}
_SPELLING = re.compile("|".join(_SAME_SOUND))


def _stem(word: str) -> str:
    """Amlodipine, amlodipin and amlodipino are one name in three languages."""
    return _SPELLING.sub(lambda spelt: _SAME_SOUND[spelt[0]], re.sub("(e|a|o|um)$", "", word))


_BY_STEM = {_stem(name): kind for kind, (*_rest, names) in _CLASSES.items() for name in names.split()}


def classes_of(name: str, dose: str = "") -> tuple[MedicineClass, ...]:
    """One for each kind of ingredient. The dose only tells whether it is swallowed or put on the eyes or skin."""
    name = without_accents(name).casefold()
    both = f"{name} {without_accents(dose).casefold()}"
    if _APPLIED.search(both) or _SOMETHING_ELSE.search(name):
        return ()
    words = [
        word for word in re.findall("[a-z]+", name) if word not in _MOSTLY_APPLIED or _SWALLOWED.search(both)
    ]
    return tuple(dict.fromkeys(_BY_STEM[stem] for stem in map(_stem, words) if stem in _BY_STEM))


def answered_yes(classes: Iterable[MedicineClass]) -> set[str]:
    """The catalogue's questions that taking these answers. No list proves a no, as a name may be unrecognised."""
    return {question for kind in classes for question in _CLASSES[kind][1]}
