from django.apps import AppConfig


class ImagingConfig(AppConfig):
    name = "imaging"
    verbose_name = "Scans"

    def ready(self) -> None:
        from imaging.ct.kind import CalciumCt
        from imaging.ecg.kind import TwelveLeadEcg
        from imaging.intake.unsorted import Unsorted
        from imaging.mri.kind import CineMri
        from predictions.records import kinds

        for kind in (Unsorted(), CineMri(), TwelveLeadEcg(), CalciumCt()):
            kinds.register(kind)
