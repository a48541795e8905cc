"""The ways in which one form's questions are set out."""

from dataclasses import dataclass, replace
from functools import cached_property

from django.utils.translation import gettext_lazy as _

from predictions.check.layout import ASKED, SECTIONS, Section


@dataclass(frozen=True)
class Page:
    name: str  # it travels with the form, so that one with errors comes back as it was
    lead: tuple[Section, ...] = ()  # without any, every section is open

    @property
    def open_sections(self) -> tuple[Section, ...]:
        return self.lead or SECTIONS

    @cached_property
    def folded_sections(self) -> tuple[Section, ...]:
        asked = {name for section in self.lead for name in section.names}
        return tuple(_without(asked, section) for section in SECTIONS) if self.lead else ()


def _without(names: set[str], section: Section) -> Section:
    others = tuple(name for name in section.names if name not in names)
    return replace(section, names=others, intro=section.intro if others == section.names else "")


WHOLE = Page("whole")
AT_THE_START = ("country", "age", "sex", "pregnant", "height_cm", "weight_kg", "smoking", "diabetes")
AFTER_THE_START = tuple(name for name in ASKED if name not in AT_THE_START)
START = Page("start", (Section(_("Your answers"), "", AT_THE_START),))
UPDATE = Page(
    "update",
    (
        Section(_("Blood pressure"), "", ("systolic_bp", "diastolic_bp")),
        Section(
            _("How you are now"),
            "",
            ("pregnant", "weight_kg", "smoking", "chest_pain_exertional", "short_of_breath"),
        ),
    ),
)


def named(name: str | None) -> Page:
    return next((page for page in (START, UPDATE) if page.name == name), WHOLE)
