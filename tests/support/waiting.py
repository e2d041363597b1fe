"""Waits for what happens in the background, with a limit that only a fault would reach."""

import asyncio
from contextlib import suppress

from estoc_protocol.errors import Refusal

PATIENCE_SECONDS = 60


async def eventually(condition):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition():
            await asyncio.sleep(0.005)


async def once_granted(attempt):
    """The first answer that is not a refusal."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while True:
            with suppress(Refusal):
                return await attempt()
            await asyncio.sleep(0.02)
