from django.apps import AppConfig


class PredictionsConfig(AppConfig):
    name = "predictions"
    verbose_name = "Histories"

    def ready(self) -> None:
        from accounts import export
        from predictions.files import erasure  # noqa: F401
        from predictions.opinions.kind import CheckWithOpinions
        from predictions.records import kinds
        from predictions.records.download import history_files, spreadsheet_files
        from predictions.workup.kind import Workup

        kinds.register(CheckWithOpinions())
        kinds.register(Workup())
        export.sources.extend([history_files, spreadsheet_files])
