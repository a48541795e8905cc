from django.apps import AppConfig
from django.db.models.signals import post_migrate


class PredictionsConfig(AppConfig):
    name = "predictions"
    verbose_name = "Histories"

    def ready(self) -> None:
        from allauth.account.signals import user_logged_in, user_signed_up

        from accounts import export
        from predictions.check import carried_readings
        from predictions.check.visitor import keeping
        from predictions.diary.export import guided_week_files
        from predictions.diary.kind import DIARY
        from predictions.documents.kind import DOCUMENT
        from predictions.exchange.imports.job import ImportJob, waiting_import_files
        from predictions.exchange.imports.kind import IMPORT
        from predictions.jobs import erasure, registry, upkeep
        from predictions.medicines.kind import MEDICINE
        from predictions.opinions.job import SecondOpinionsJob
        from predictions.opinions.kind import CheckWithOpinions
        from predictions.plan import closing, published, stored
        from predictions.records import amending, kinds, views
        from predictions.records.download import history_files
        from predictions.records.job import RecordJob
        from predictions.reminders.download import reminder_files
        from predictions.reminders.sending import send_due
        from predictions.spreadsheets.job import SpreadsheetJob, spreadsheet_files
        from predictions.workup.kind import WORKUP

        kinds.register(CheckWithOpinions(), WORKUP, DIARY, MEDICINE, DOCUMENT, IMPORT)
        registry.register(RecordJob(), SecondOpinionsJob(), SpreadsheetJob(), ImportJob())
        export.sources.extend([history_files, spreadsheet_files, closing.closed_step_files])
        export.sources.extend([amending.amendment_files, published.plan_files])
        amending.revisers.append(carried_readings.revise_later_checks)
        views.stand_ins.append(amending.page_in_place_of_record)
        export.sources.extend([guided_week_files, reminder_files, waiting_import_files])
        upkeep.chores.extend([stored.renew_outdated, send_due])
        post_migrate.connect(stored.derive_after_migrating, sender=self)
        user_signed_up.connect(keeping.claim)
        user_logged_in.connect(keeping.save_first_check)
        erasure.watch_deletions()
