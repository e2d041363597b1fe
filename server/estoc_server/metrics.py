"""Prometheus metrics. Counting is plain arithmetic; the library is only called when someone asks."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric

_BOUNDS_SECONDS = (0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0)


class Durations:
    def __init__(self) -> None:
        self._counts = [0] * (len(_BOUNDS_SECONDS) + 1)
        self._sum = 0.0

    def observe(self, seconds: float) -> None:
        self._counts[bisect_left(_BOUNDS_SECONDS, seconds)] += 1
        self._sum += seconds

    def family(self, name: str, meaning: str) -> Metric:
        buckets = list(zip([*map(str, _BOUNDS_SECONDS), "+Inf"], accumulate(self._counts), strict=True))
        return HistogramMetricFamily(name, meaning, buckets, self._sum)


class Metrics:
    def __init__(self) -> None:
        self.connections = 0
        self.sessions = 0
        self.commits = 0
        self.lost_tails = 0
        self.refusals: Counter[str] = Counter()
        self.drops: Counter[str] = Counter()
        self.commit_seconds = Durations()
        self.lag_seconds = Durations()
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("estoc_connections", "Open connections.", self.connections)
        yield GaugeMetricFamily("estoc_sessions", "Sessions in memory.", self.sessions)
        yield CounterMetricFamily("estoc_commits", "Commands that this worker stored.", self.commits)
        yield CounterMetricFamily("estoc_lost_tails", "Logs found to have lost commits.", self.lost_tails)
        yield _labelled("estoc_refusals", "Refused requests.", "code", self.refusals)
        yield _labelled("estoc_drops", "Connections that the server ended.", "cause", self.drops)
        yield self.commit_seconds.family(
            "estoc_commit_seconds", "From deciding a command to its being durable."
        )
        yield self.lag_seconds.family("estoc_loop_lag_seconds", "How late the event loop ran a timer.")

    def render(self) -> bytes:
        return generate_latest(self._registry)


def _labelled(name: str, meaning: str, label: str, counts: Counter[str]) -> Metric:
    family = CounterMetricFamily(name, meaning, labels=[label])
    for value, count in sorted(counts.items()):
        family.add_metric([value], count)
    return family
