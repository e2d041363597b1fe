"""The callbacks of those who watch sessions and tenants."""

import asyncio
from collections.abc import Callable

from estoc_server.stores.interface import SessionKey, Wake


class Wakes:
    """Callbacks run from the event loop, so that one that raises cannot break the store."""

    def __init__(self) -> None:
        self.sessions: dict[SessionKey, Callable[[Wake], None]] = {}
        self.tenants: dict[str, Callable[[], None]] = {}

    def session(self, session: SessionKey, cause: Wake) -> None:
        if wake := self.sessions.get(session):
            asyncio.get_running_loop().call_soon(wake, cause)

    def tenant(self, tenant: str) -> None:
        if wake := self.tenants.get(tenant):
            asyncio.get_running_loop().call_soon(wake)

    def every_session(self, cause: Wake) -> None:
        for session in self.sessions:
            self.session(session, cause)
