"""What every store promises about replacing a session with its stub."""

import pytest

from estoc_server.stores.interface import Stub
from tests.server.stores.logs import SEED, entry, line, new_key, started


async def stub_for(store, session):
    listing, _, _, edition = await store.contents(session)
    return Stub(listing.head, listing.read_only, listing.summary, listing.rewrites, edition, "copy")


@pytest.mark.parametrize("imported", [False, True])
async def test_a_session_deleted_and_restored_is_not_trimmed_for_a_copy_that_went_with_it(store, imported):
    session = new_key()

    async def restore():
        entries = map(entry, (1, 2))
        assert await store.import_log(session, b"header", entries, b"summary", seeds=[SEED], read_only=False)

    await (restore() if imported else started(store, 2, session))
    stale = await stub_for(store, session)
    assert await store.delete(session)
    await restore()
    assert not await store.trim(session, stale)
    assert await store.read(session) == [line(1), line(2)]
    assert await store.trim(session, await stub_for(store, session))
