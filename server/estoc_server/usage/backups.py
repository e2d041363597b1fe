"""What a backup holds of usage: the quotas and monthly counts, which the logs alone would not give back."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from estoc_protocol.errors import Refusal
from estoc_server.archive.store import ArchivingStore
from estoc_server.logs import log
from estoc_server.stores.interface import SessionKey
from estoc_server.usage.ledger import Ledger
from estoc_server.usage.storage import Books


@contextmanager
def _unless_unreadable(**whose: str) -> Iterator[None]:
    """Go on past damage, since the sessions of a damaged store matter more."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code != "unreadable":
            raise
        log.error("the backup lacks quotas and monthly counts", **whose, cause=str(refusal))


async def counted_image_bytes(store: ArchivingStore, session: SessionKey) -> int:
    """What a session's images weighed when they last changed. 0 if that is not known."""
    with suppress(Refusal):
        [account] = await Books(store.records).accounts(session.tenant, session.id)
        if account and account.images_counted:
            return account.image_bytes
    return 0


async def saved_usage(store: ArchivingStore) -> dict[str, dict[str, int]]:
    """The figures to back up, by tenant. Empty if no tenant has had a quota, or has deleted a session."""
    ledger, saved = Ledger(store), {}
    with _unless_unreadable():
        for tenant in await ledger.books.kept_tenants():
            with suppress(Refusal):  # A store whose disk is full is saved as it was last counted.
                await ledger.usage(tenant)
            with _unless_unreadable(tenant=tenant):
                saved[tenant] = (await ledger.books.totals(tenant)).lasting
    return saved


async def restore_usage(store: ArchivingStore, saved: Mapping[str, Mapping[str, int]]) -> None:
    """Restore a backup's figures. Call it after its sessions, so that no command is counted twice."""
    ledger = Ledger(store)
    for tenant, figures in saved.items():
        await ledger.usage(tenant)
        await ledger.books.restore(tenant, figures)
