"""Prometheus metrics. They come from the database, so any web process gives those of the whole site."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client import CONTENT_TYPE_LATEST as CONTENT_TYPE
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from predictions.jobs.registry import job_types
from predictions.jobs.tallies import BANDS_SECONDS
from predictions.models import Heartbeat, LooseFile, Queue, State, Tally
from predictions.models.job import ENDED, PENDING, job_models

__all__ = ["CONTENT_TYPE", "exposition"]


def exposition() -> bytes:
    registry = CollectorRegistry()
    registry.register(Site())
    return generate_latest(registry)


class Site(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _queues()
        yield from _attempts()
        overdue = LooseFile.objects.filter(due_at__lt=timezone.now()).count()
        yield GaugeMetricFamily("cardioweb_files_to_remove", "Files that are due to be removed.", overdue)


def _queues() -> Iterator[Metric]:
    now, alive = timezone.now(), Heartbeat.live_queues()
    counts: Counter[tuple[str, str]] = Counter()
    oldest = dict.fromkeys(Queue.values, now)
    for model in job_models():
        pending = model.objects.filter(state__in=PENDING).values_list("queue", "state")
        for queue, state, count, since in pending.annotate(Count("pk"), Min("created_at")):
            counts[queue, state] += count
            oldest[queue] = min(oldest[queue], since)
    gauges = (
        ("queue_depth", "Jobs that wait for a worker.", lambda queue: counts[queue, State.QUEUED]),
        ("jobs_running", "Jobs that a worker has claimed.", lambda queue: counts[queue, State.RUNNING]),
        (
            "oldest_job_seconds",
            "The age of the oldest unfinished job.",
            lambda queue: (now - oldest[queue]).total_seconds(),
        ),
        ("worker_up", "Whether a worker for the queue is alive.", lambda queue: queue in alive),
    )
    for name, meaning, value in gauges:
        gauge = GaugeMetricFamily(f"cardioweb_{name}", meaning, labels=["queue"])
        for queue in Queue.values:
            gauge.add_metric([queue], float(value(queue)))
        yield gauge


def _attempts() -> Iterator[Metric]:
    # From zero, or Prometheus would not see the first of each as an increase.
    names = [name for job_type in job_types.values() for name in job_type.names()]
    ended = Counter({(name, str(state)): 0 for name in names for state in ENDED})
    by_kind = defaultdict(list)
    for tally in Tally.objects.order_by("kind", "outcome"):
        ended[tally.kind, tally.outcome] += tally.count
        by_kind[tally.kind].append(tally)
    outcomes = CounterMetricFamily(
        "cardioweb_jobs",
        "Attempts that ended as done, refused, failed or retried.",
        labels=["kind", "outcome"],
    )
    for labels, count in ended.items():
        outcomes.add_metric(labels, count)
    times = HistogramMetricFamily("cardioweb_job_seconds", "How long an attempt ran.", labels=["kind"])
    for kind, tallies in by_kind.items():
        buckets = [
            (str(limit), sum(tally.count for tally in tallies if tally.within_seconds <= float(limit)))
            for limit in (*BANDS_SECONDS, "+Inf")
        ]
        times.add_metric([kind], buckets, sum(tally.seconds for tally in tallies))
    yield from (outcomes, times)
