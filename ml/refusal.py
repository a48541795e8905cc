from ml.wording import Message, render, sentences


class Refusal(Exception):
    """The input cannot give a true answer. Its sentences name the cause, and end with what to do."""

    def __init__(self, *parts: str | Message) -> None:
        super().__init__(*parts)
        self.message = sentences(*parts)

    def __str__(self) -> str:
        return render(self.message)
