"""A small virtual tabletop, with its own users and its own map, whose fights Estoc runs.

    ESTOC_URL=http://localhost:8765 ESTOC_SECRET=... uvicorn tabletop:app

It shares a secret with Estoc, signs its own tokens, and mirrors every fight onto its maps.
"""

import asyncio
import hashlib
import os
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any

import jwt
from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBasic, HTTPBasicCredentials
from pydantic import BaseModel, Field

from estoc_client import Client, Receipt, Refusal, follow_all

ESTOC_URL = os.environ["ESTOC_URL"].rstrip("/")
ESTOC_SECRET = os.environ["ESTOC_SECRET"]
TENANT = "tabletop"
SQUARE_CM = 150
STATUSES = {"forbidden": 403, "not_found": 404, "stale": 409, "unavailable": 503, "outcome_unknown": 503}

Name = Annotated[str, Field(pattern=r"^[a-z0-9]{1,32}$")]


class Account(BaseModel):
    name: Name
    password: str


class Square(BaseModel):
    column: int
    row: int

    def position(self) -> dict[str, int]:
        return {"x": self.column * SQUARE_CM, "y": self.row * SQUARE_CM}


class Token(BaseModel):
    id: Name
    name: str
    stock: str
    square: Square
    player: Name | None = None
    hidden: bool = False


class NewScene(BaseModel):
    id: Name
    ruleset: str
    tokens: list[Token]


@dataclass
class Scene:
    session: str
    gm: str
    players: set[str]
    tokens: dict[str, dict[str, Any]] = field(default_factory=dict)
    story: list[str] = field(default_factory=list)


# These stand for the tabletop's database.
passwords: dict[str, tuple[bytes, bytes]] = {}
scenes: dict[str, Scene] = {}
receipts: dict[str, Receipt] = {}


def mint(role: str, **claims: str) -> str:
    expiry = int(time.time()) + 6 * 3600
    return jwt.encode({"role": role, "tenant": TENANT, "exp": expiry, **claims}, ESTOC_SECRET, "HS256")


def service() -> Client:
    # Given a function, the client takes a fresh token at each reconnection.
    return Client(ESTOC_URL, lambda: mint("service", sub="tabletop"))


estoc = service()


async def mirror() -> None:
    """Copy onto the maps what anyone at the table may see. There is no game rule in here."""
    async with service() as watcher:
        async for notice in follow_all(watcher, receipts, secrets=False):
            if scene := scenes.get(notice.view.table.external_id or ""):
                lines = getattr(notice.news, "narration", ())
                scene.story += [line.text for line in lines if line.kind != "detail"]
                scene.tokens = {
                    c.external_id: {
                        "name": c.name,
                        "square": {"column": c.position.x // SQUARE_CM, "row": c.position.y // SQUARE_CM},
                        "life": c.gauges[0].word or c.gauges[0].value,
                        "out": c.out is not None,
                    }
                    for c in notice.view.combatants
                    if c.external_id and c.position
                }
            receipts[notice.session] = notice.receipt


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with estoc, asyncio.TaskGroup() as tasks:
        mirroring = tasks.create_task(mirror())
        yield
        mirroring.cancel()


app = FastAPI(title="A tabletop on Estoc", lifespan=lifespan)


@app.exception_handler(Refusal)
async def refused(request: Request, refusal: Refusal) -> JSONResponse:
    return JSONResponse({"code": refusal.code, "detail": str(refusal)}, STATUSES.get(refusal.code, 422))


def hashed(password: str, salt: bytes) -> bytes:
    return hashlib.scrypt(password.encode(), salt=salt, n=2**14, r=8, p=1)


def signed_in(given: Annotated[HTTPBasicCredentials, Depends(HTTPBasic())]) -> str:
    salt, kept = passwords.get(given.username, (b"", b""))
    if not secrets.compare_digest(hashed(given.password, salt), kept):
        raise HTTPException(401, "wrong name or password")
    return given.username


User = Annotated[str, Depends(signed_in)]


def own_scene(scene_id: str, user: User) -> Scene:
    scene = scenes.get(scene_id)
    if scene is None or user not in (scene.gm, *scene.players):
        raise HTTPException(404, "you are in no such scene")
    return scene


OwnScene = Annotated[Scene, Depends(own_scene)]


def seat_of(scene: Scene, user: str) -> str:
    return "gm" if user == scene.gm else f"user.{user}"


@app.post("/users", status_code=201)
def sign_up(account: Account) -> None:
    salt = secrets.token_bytes(16)
    entry = salt, hashed(account.password, salt)
    if passwords.setdefault(account.name, entry) is not entry:
        raise HTTPException(409, "that name is taken")


@app.post("/scenes", status_code=201)
async def create_scene(new: NewScene, user: User) -> dict[str, str]:
    """Safe to send twice: the scene's id makes one session, and the command's id one set of tokens."""
    scene = scenes.setdefault(new.id, Scene("", user, {t.player for t in new.tokens if t.player}))
    if scene.gm != user:
        raise HTTPException(409, "that scene is someone else's")
    scene.session = (await estoc.create(new.ruleset, title=new.id, external_id=new.id)).session
    entries = [
        {
            "id": token.id,
            "external_id": token.id,
            "name": token.name,
            "stock": token.stock,
            "owner": token.player and seat_of(scene, token.player),
            "visibility": "hidden" if token.hidden else None,
            "position": token.square.position(),
        }
        for token in new.tokens
    ]
    await estoc.session(scene.session).send({"type": "add", "entries": entries}, id="first-tokens")
    return {"session": scene.session}


@app.get("/scenes/{scene_id}")
async def show_scene(scene: OwnScene) -> dict[str, Any]:
    return {"tokens": scene.tokens, "story": scene.story}


@app.get("/scenes/{scene_id}/link")
async def link(scene: OwnScene, user: User) -> dict[str, str]:
    """The user's own seat, for Estoc's web table, `estoc play` or the JavaScript SDK."""
    role = "gm" if user == scene.gm else "player"
    token = mint(role, session=scene.session, seat=seat_of(scene, user), name=user)
    return {"link": f"{ESTOC_URL}/#token={token}"}


@app.post("/scenes/{scene_id}/moves")
async def move(squares: dict[str, Square], scene: OwnScene, user: User) -> dict[str, int]:
    """Any number of tokens in one commit. Estoc checks that they are the user's."""
    moves = [{"who": token, "position": square.position()} for token, square in squares.items()]
    return await play({"type": "place", "moves": moves}, scene, user)


@app.post("/scenes/{scene_id}/commands")
async def play(command: dict[str, Any], scene: OwnScene, user: User) -> dict[str, int]:
    """The log records the user's seat, and that this service spoke for it."""
    update = await estoc.session(scene.session).send(command, seat=seat_of(scene, user))
    return {"seq": update.seq}
