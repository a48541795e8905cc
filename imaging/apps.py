from django.apps import AppConfig


class ImagingConfig(AppConfig):
    name = "imaging"
    verbose_name = "Scans"

    def ready(self) -> None:
        from imaging.ct.kind import CalciumCt
        from imaging.ecg.kind import TwelveLeadEcg
        from imaging.mri.kind import CineMri
        from imaging.unsorted import Unsorted
        from predictions import kinds

        for kind in (Unsorted(), CineMri(), TwelveLeadEcg(), CalciumCt()):
            kinds.register(kind)
