"""The sessions in a node's memory. One is loaded when asked for, and leaves once no one needs it."""

import asyncio
from time import monotonic

from estoc_protocol.errors import PASSING, Refusal
from estoc_server.phrases import phrase
from estoc_server.sessions.autoplay import RETRY_SECONDS
from estoc_server.sessions.live import LiveSession
from estoc_server.sessions.shared import Shared
from estoc_server.sessions.stored import StoredLog
from estoc_server.stores.interface import SessionKey, Store


class Registry:
    def __init__(self, store: Store, shared: Shared) -> None:
        self.live: dict[SessionKey, LiveSession] = {}
        self._store = store
        self._shared = shared
        self._loading: dict[SessionKey, asyncio.Future[Refusal | None]] = {}
        self._alarms: dict[SessionKey, asyncio.TimerHandle] = {}

    async def get(self, key: SessionKey, *, refresh: bool = True) -> LiveSession:
        """A session, loaded if need be, and with `refresh` at the store's head. Hold it with `in_use`."""
        live, behind = self.live.get(key), refresh
        while live is None or live.ended:
            behind = key in self._loading  # A load that began before this request may miss what it knows of.
            await self._load(key)
            live = self.live.get(key)
        if behind:
            with live.in_use():
                await live.refresh()
        return live

    async def _load(self, key: SessionKey) -> None:
        if key in self._loading:
            if refusal := await asyncio.shield(self._loading[key]):
                raise refusal
            return
        self.live.pop(key, None)
        settings = self._shared.settings
        if len(self.live) + len(self._loading) >= settings.limits.sessions_max:
            raise Refusal("limit", phrase("node_full", most=settings.limits.sessions_max))
        loading = self._loading[key] = asyncio.get_running_loop().create_future()
        live = None
        try:
            live = LiveSession(
                await StoredLog.open(self._store, key, settings.snapshot_commits), self._shared
            )
            async with live.lock:
                await self._store.watch(key, live.wake)
                await live.load()
            self.live[key] = live
            if alarm := self._alarms.pop(key, None):
                alarm.cancel()
        except BaseException as error:
            refusal = error if isinstance(error, Refusal) else None
            if live:
                live.end(refusal or _unloaded())
            self._store.unwatch(key)
            loading.set_result(refusal)
            raise
        else:
            loading.set_result(None)
        finally:
            del self._loading[key]

    def sweep(self) -> None:
        """Unload the sessions that have ended, and those that no one has used for a while."""
        long_ago = monotonic() - self._shared.settings.limits.idle_seconds
        for live in [live for live in self.live.values() if live.ended or not live.audience]:
            if live.ended or (not live.busy and live.activity.last <= long_ago):
                seconds = live.autoplay.seconds_to_deadline
                live.end(_unloaded())
                del self.live[live.key]
                self._store.unwatch(live.key)
                if seconds is not None:
                    self._set_alarm(live.key, seconds, live.autoplay.unwatched)

    def _set_alarm(self, key: SessionKey, seconds: float, unwatched: int) -> None:
        """Load a session again in `seconds`, so that its deadline passes although it has left memory."""
        self._alarms[key] = asyncio.get_running_loop().call_later(
            max(0, seconds), lambda: self._shared.tasks.start(self._revive(key, unwatched))
        )

    async def _revive(self, key: SessionKey, unwatched: int) -> None:
        self._alarms.pop(key, None)
        try:
            live = await self.get(key)
            live.autoplay.unwatched += unwatched
        except Refusal as refusal:
            if refusal.code in (*PASSING, "limit"):  # A full node will have room again.
                self._set_alarm(key, RETRY_SECONDS, unwatched)

    def stop_playing(self) -> None:
        for alarm in self._alarms.values():
            alarm.cancel()
        for live in self.live.values():
            live.autoplay.stop()
            live.audience.end_waits()

    def close(self) -> None:
        self.stop_playing()
        for live in self.live.values():
            live.end(_unloaded())


def _unloaded() -> Refusal:
    return Refusal("unavailable", phrase("unloaded"))
