"""Plays a seat with no SDK, until the fight ends: python client.py LINK"""

import json
import sys
from uuid import uuid4

from websockets.sync.client import connect

address, token = sys.argv[-1].split("#token=") if "#token=" in sys.argv[-1] else sys.exit(__doc__)
with connect(address.replace("http", "ws", 1), subprotocols=["estoc.v1"]) as socket:
    socket.send(json.dumps({"type": "hello", "id": "hello", "token": token}))
    session, actions, asked = None, [], None
    for message in map(json.loads, socket):
        if message["type"] == "error" and message["code"] not in ("stale", "not_your_turn"):
            sys.exit(message["message"])
        if message["type"] == "welcome":
            session = message["session"]
            socket.send(json.dumps({"type": "join", "id": "join", "session": session}))
        for line in message.get("narration", []):
            if line["kind"] != "detail":
                print(line["text"])
        if any(event["type"] in ("fight_ended", "closed") for event in message.get("events", [])):
            break
        actions = message.get("actions", actions)  # They are sent only when they change.
        asked = None if message.get("id") == asked else asked
        # The first awaited action is always one whose fields have defaults.
        if asked is None and (action := next((a for a in actions if a.get("awaited")), None)):
            values = {f["name"]: f["default"] for f in action.get("fields", []) if "default" in f}
            request = {"type": "command", "session": session, "command": action["command"] | values}
            socket.send(json.dumps(request | {"id": (asked := uuid4().hex)}))
