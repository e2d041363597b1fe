"""What the connections of one server process share."""

from estoc_server.batches import Batch
from estoc_server.metrics import Metrics
from estoc_server.offload.pool import SideProcesses
from estoc_server.sessions.announcer import Announcer
from estoc_server.sessions.registry import Registry
from estoc_server.sessions.shared import Shared
from estoc_server.settings import Settings
from estoc_server.stores.interface import Store
from estoc_server.tasks import Tasks
from estoc_server.tokens import Keyring


class Node:
    def __init__(self, settings: Settings, store: Store, keyring: Keyring) -> None:
        self.settings = settings
        self.limits = settings.limits
        self.store = store
        self.keyring = keyring
        self.metrics = Metrics()
        self.tasks = Tasks()
        self.sends = Batch()
        self.side = SideProcesses(self.limits, self.tasks)
        self.sessions = Registry(store, Shared(settings, self.metrics, self.tasks, self.side, Batch()))
        self.announcers: dict[str, Announcer] = {}
        self.stopping = False
