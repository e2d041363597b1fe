"""Who may add, fetch and remove a session's images."""

from collections.abc import Awaitable, Callable

from estoc_protocol.errors import Refusal
from estoc_protocol.images import ImageInfo
from estoc_server.images.checking import check_image
from estoc_server.images.storage import Images
from estoc_server.phrases import phrase
from estoc_server.requests.caller import Caller
from estoc_server.sessions.live import LiveSession
from estoc_server.stores.refusals import no_session, read_only


async def _live(caller: Caller, session: str) -> LiveSession:
    return await caller.node.sessions.get(caller.key_of(session))


async def add_image(caller: Caller, session: str, read_body: Callable[[], Awaitable[bytes]]) -> ImageInfo:
    """Check an image, and store it with the session.

    `read_body` is only called for a GM, so that no one else can make the server hold megabytes.
    """
    node, live = caller.node, await _live(caller, session)
    caller.require_gm(live, phrase("changing_images"))
    if live.read_only:
        raise read_only(live.key)
    if live.state.session.closed:
        raise Refusal("closed", phrase("images_closed"))
    content = await read_body()
    info = await node.side.run("question", caller.rate_limit_key, check_image, content)
    images = Images(node.store.blobs, live.key)
    await node.meter.check_room(live.key.tenant, len(content))
    async with node.meter.ledger.changing_images(live.key):
        await images.add(info.image, content)
    if not await node.store.head(live.key):  # It was deleted meanwhile, too early to take this image along.
        await images.delete(info.image)
        raise no_session(live.key)
    return info


async def read_image(caller: Caller, session: str, image: str) -> bytes:
    live = await _live(caller, session)
    caller.reader_in(live)  # Refuses a removed seat.
    content = await Images(caller.node.store.blobs, live.key).get(image)
    if content is None:
        raise Refusal("not_found", phrase("no_image"), "image")
    return content


async def delete_image(caller: Caller, session: str, image: str) -> None:
    live = await _live(caller, session)
    caller.require_gm(live, phrase("changing_images"))
    async with caller.node.meter.ledger.changing_images(live.key):
        await Images(caller.node.store.blobs, live.key).delete(image)
