"""The example backend, through its HTTP routes, on the fixture that integrators get."""

import runpy
import time
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from estoc_client import BlockingClient

EXAMPLE = Path(__file__).parents[2] / "examples" / "fastapi-tabletop" / "tabletop.py"
GM, ANN, EVE = ("gus", "one"), ("ann", "two"), ("eve", "three")


def square(column, row):
    return {"column": column, "row": row}


SCENE = {
    "id": "bridge",
    "ruleset": "warhammer",
    "tokens": [
        {"id": "hero", "name": "Gunnar", "stock": "humain", "square": square(0, 0), "player": "ann"},
        {"id": "orc", "name": "Orc", "stock": "orque", "square": square(9, 0)},
        {"id": "lurker", "name": "Lurker", "stock": "gobelin", "square": square(5, 5), "hidden": True},
    ],
}


@pytest.fixture
def web(estoc, monkeypatch):
    monkeypatch.setenv("ESTOC_URL", estoc.http_url)
    monkeypatch.setenv("ESTOC_SECRET", estoc.secret)
    with TestClient(runpy.run_path(str(EXAMPLE))["app"]) as web:
        for name, password in (GM, ANN, EVE):
            assert web.post("/users", json={"name": name, "password": password}).status_code == 201
        yield web


def scene_once(web, condition):
    """The mirror runs a little behind the answers."""
    deadline = time.monotonic() + 60
    while not condition(scene := web.get("/scenes/bridge", auth=ANN).json()):
        assert time.monotonic() < deadline, scene
    return scene


def test_its_users_set_a_scene_move_their_tokens_and_fight(web, estoc):
    first, again = (web.post("/scenes", json=SCENE, auth=GM).json() for _ in range(2))
    assert first == again
    assert set(scene_once(web, lambda scene: scene["tokens"])["tokens"]) == {"hero", "orc"}
    assert web.get("/scenes/bridge", auth=EVE).status_code == 404
    assert web.post("/scenes/bridge/moves", json={"orc": square(1, 1)}, auth=ANN).status_code == 403

    moves = {"hero": square(3, 0), "orc": square(4, 0)}
    assert web.post("/scenes/bridge/moves", json=moves, auth=GM).status_code == 200
    scene_once(web, lambda scene: {id: token["square"] for id, token in scene["tokens"].items()} == moves)

    estoc.script(4, 5)
    assert web.post(
        "/scenes/bridge/commands", json={"type": "roll", "expression": "2d6"}, auth=ANN
    ).is_success
    scene = scene_once(web, lambda scene: "2d6" in scene["story"][-1])
    assert "9" in scene["story"][-1]
    assert "Lurker" not in str(scene)

    assert web.post("/scenes/bridge/commands", json={"type": "start_fight"}, auth=GM).is_success
    with BlockingClient(web.get("/scenes/bridge/link", auth=ANN).json()["link"]) as client:
        assert {action.who for action in client.join().awaited} == {"hero"}
