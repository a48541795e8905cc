from django.db import models


class Tally(models.Model):
    """How many attempts at a kind of job ended in one way, in one band of running time. It names nobody."""

    kind = models.CharField(max_length=20)
    outcome = models.CharField(max_length=12)
    within_seconds = models.FloatField()
    count = models.PositiveBigIntegerField(default=0)
    seconds = models.FloatField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["kind", "outcome", "within_seconds"], name="one_tally_per_band")
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.outcome}"
