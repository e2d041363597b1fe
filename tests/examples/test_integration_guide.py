"""The frames of the integration guide, sent as they are printed, get the answers that it prints."""

import json
import re
from pathlib import Path

import jwt
from websockets.sync.client import connect

from estoc_client import BlockingClient

GUIDE = (Path(__file__).parents[2] / "docs" / "integration.md").read_text()
FRAMES = re.findall(r"^[<>] (\{.*(?:\n .*)*)", GUIDE, re.MULTILINE)
SERVICE_CLAIMS, PLAYER_CLAIMS = re.findall(r"```json\n(.*)", GUIDE)
PLACEHOLDER = re.compile("TOKEN|SESSION|TURN|HASH")


def fits(printed, real, given):
    """Whether `real` holds all that is printed. A placeholder's first value goes into `given`."""
    if isinstance(printed, dict):
        return all(key in real and fits(value, real[key], given) for key, value in printed.items())
    if isinstance(printed, list):
        return all(any(fits(item, candidate, given) for candidate in real) for item in printed)
    if isinstance(printed, str) and PLACEHOLDER.fullmatch(printed):
        return given.setdefault(printed, real) == real
    return printed == real


def test_the_guide_works_as_printed(estoc):
    given = {}

    def filled(text):
        return PLACEHOLDER.sub(lambda word: given[word[0]], text)

    def signed(claims):
        return jwt.encode(json.loads(filled(claims)) | {"exp": 2**33}, estoc.secret, "HS256")

    given["TOKEN"] = signed(SERVICE_CLAIMS)
    with connect(estoc.url, subprotocols=["estoc.v1"], proxy=None) as socket:
        for request, printed in zip(FRAMES[::2], map(json.loads, FRAMES[1::2]), strict=True):
            socket.send(filled(request))
            answer = next(frame for frame in map(json.loads, socket) if frame.get("id") == printed["id"])
            assert fits(printed, answer, given), (printed, answer)
    with BlockingClient(estoc.link(signed(PLAYER_CLAIMS))) as client:
        table = client.join()
        assert [c.name for c in table.view.combatants if c.owner == table.seat] == ["Ulrika"]
