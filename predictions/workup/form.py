import uuid
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from accounts.wording import say
from ml.inputs.fields import Quantity
from ml.model_folder import ModelUnavailable
from ml.tabular.workup import model as coronary
from ml.tabular.workup.inputs import INPUTS, as_rows
from predictions.check.fields import field_for
from predictions.check.questions_presenter import QuestionSection, question
from predictions.workup.result import WorkupInputs

SECTIONS = (
    (gettext_lazy("The patient"), ("age", "sex", "cp")),
    (gettext_lazy("At rest"), ("trestbps", "chol", "fbs", "restecg")),
    (gettext_lazy("Exercise test"), ("thalach", "exang", "oldpeak", "slope")),
    (gettext_lazy("Imaging"), ("ca", "thal")),
)
ANSWER_FIELDS = {name: field_for(declared) for name, declared in INPUTS.items()}


class WorkupForm(forms.Form):
    token = forms.UUIDField(required=False, initial=uuid.uuid4)  # tells a double click from a new work-up

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields.update(ANSWER_FIELDS)

    def clean(self) -> None:
        try:
            limits = coronary.limits()
        except ModelUnavailable:  # the values are saved, and their job says why there is no result
            return
        for name, (who, why) in limits.exceeded(as_rows(self.cleaned_data)).items():
            # A dangerous pressure must reach the plan, so it is saved, and the job says why there is no result.
            if who[0] and name != "trestbps":
                self.add_error(name, say(why))

    def inputs(self) -> WorkupInputs:
        answers = {name: self.cleaned_data[name] for name in INPUTS if self.cleaned_data[name] is not None}
        typed = {name: self[name].value() for name in answers if isinstance(INPUTS[name], Quantity)}
        return WorkupInputs(answers=answers, typed=typed)

    def sections(self) -> list[QuestionSection]:
        return [
            QuestionSection(str(title), [question(self, name) for name in names]) for title, names in SECTIONS
        ]
