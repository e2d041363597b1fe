"""What all the sessions of a node share."""

from typing import NamedTuple

from estoc_server.batches import Batch
from estoc_server.metrics import Metrics
from estoc_server.offload.pool import SideProcesses
from estoc_server.settings import Settings
from estoc_server.tasks import Tasks


class Shared(NamedTuple):
    settings: Settings
    metrics: Metrics
    tasks: Tasks
    side: SideProcesses
    decisions: Batch
