"""Which input a laboratory means by the name of a test, and in which unit."""

import functools
import re
import unicodedata
from dataclasses import replace

from ml.inputs.catalogue import LABS, QUANTITIES
from ml.inputs.fields import without_accents
from ml.inputs.units import Unit

# Words that leave it the same test. Any other, such as "urine", "ratio" or "non", makes it another.
_SAME_TEST = re.compile(
    r"\[(mass|moles)/volume\]|\b(ckd-?epi( \d{4})?|mdrd|(if )?non-? ?afr\w*\.?( am\w*)?|martin[-/]hopkins|^[sp]-)"
    r"|\b(serum|plasma|blood|whole|level|in|or|by|fasting|calc|calculated|calculation|cal|direct|measured"
    r"|nih|friedewald|enzymatic|ifcc|dcct|ngsp|standardised|aligned|random)\b"
    r"|\b(suero|s[eé]ric[oa]s?|sangre|en|de|ayunas|calculado|directo)\b"
)
_OTHER_NAMES = {
    "total_cholesterol": ("total chol",),
    "hdl": ("hdl-c", "hdl chol", "high density lipoprotein", "high density lipoprotein cholesterol"),
    "ldl": ("ldl chol", "low density lipoprotein", "low density lipoprotein cholesterol"),
    "triglycerides": ("triglyceride", "trig"),
    "hba1c": ("a1c", "hgba1c", "hb a1c", "hemoglobin a1c", "haemoglobin a1c", "glycated haemoglobin"),
    "egfr": ("estimated gfr", "gfr", "egfr creatinine", "estimated glomerular filtration rate"),
    "uacr": (
        *("acr", "urine acr", "alb/creat ratio", "albumin creatinine ratio", "albumin/creatinine ratio"),
        *(
            "urine albumin/creatinine ratio",
            "urine albumin creatinine ratio",
            "microalbumin/creatinine ratio",
        ),
    ),
    "apob": ("apo b",),
    "lpa": ("lp(a)",),
    "hs_crp": ("hscrp", "high sensitivity c-reactive protein", "cardiac c-reactive protein", "cardio crp"),
}
# A language belongs here only once lab_rows and lab_report know its words for earlier results and for urine.
_SPANISH_NAMES = {
    "total_cholesterol": ("colesterol", "colesterol total"),
    "hdl": ("colesterol hdl", "chdl", "colesterol de alta densidad", "colesterol de alta densidad (hdl)"),
    "ldl": ("colesterol ldl", "cldl", "colesterol de baja densidad", "colesterol de baja densidad (ldl)"),
    "triglycerides": ("triglicéridos",),
    "hba1c": tuple(
        f"hemoglobina {kind} {short}"
        for kind in ("a1c", "glicada", "glicosilada", "glucosilada")
        for short in ("", "a1c", "hba1c")
    ),
    "creatinine": ("creatinina",),
    "egfr": (
        *("filtrado glomerular", "filtrado glomerular estimado", "fge", "tfg", "tfge"),
        *("tasa de filtración glomerular", "tasa de filtración glomerular estimada"),
    ),
    "uacr": tuple(
        f"{ratio} albúmina/creatinina {specimen}"
        for ratio in ("cociente", "índice", "relación")
        for specimen in ("", "en orina")
    ),
    "apob": ("apolipoproteína b",),
    "lpa": ("lipoproteína (a)",),
    "hs_crp": ("pcr ultrasensible", "pcr-us", "proteína c reactiva ultrasensible"),
}
# Other systems' files use these, and no form should offer them.
_METRES = Unit("m", 100)
_FILE_UNITS = {"weight_kg": (Unit("g", 0.001),), "height_cm": (_METRES,), "waist_cm": (_METRES,)}


def _words(name: str) -> frozenset[str]:
    """Laboratories put them in any order. A slash counts, so that cholesterol/HDL is not HDL cholesterol."""
    text = _SAME_TEST.sub(" ", unicodedata.normalize("NFKC", name).casefold())
    return frozenset(re.findall(r"[^\W_]+|[/:](?=\s*\w)", text))


_BY_WORDS = {
    _words(spelt): name
    for name in LABS
    for spelt in (
        name,
        QUANTITIES[name].label,
        *QUANTITIES[name].aliases,
        *_OTHER_NAMES.get(name, ()),
        *_SPANISH_NAMES[name],
        *map(without_accents, _SPANISH_NAMES[name]),
    )
}


def lab_named(text: str) -> str | None:
    """The catalogue's name, only where the whole text names that test."""
    return _BY_WORDS.get(_words(text))


@functools.lru_cache(1024)
def unit_of(name: str, text: str) -> Unit | None:
    """Among all that a file may use. UCUM's remarks in braces, as in {beats}/min, change no unit."""
    declared = QUANTITIES[name]
    declared = replace(declared, units=declared.units + _FILE_UNITS.get(name, ()))
    return declared.unit_named(text) or declared.unit_named(re.sub(r"\{[^{}]*\}", "", text))
