from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Advice(NamedTuple):
    """What templates/imaging/headline.html says first about an exam."""

    tag: "StrOrPromise"  # also its band in the history
    headline: "StrOrPromise"
    next_step: "StrOrPromise"
    clinical_tag: "StrOrPromise"  # all that a clinician reads of it
