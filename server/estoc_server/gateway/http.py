"""Plain HTTP on the WebSocket's port: GET only, one response a connection."""

import asyncio
import gzip
import re
from collections.abc import Awaitable, Callable
from email.utils import formatdate
from functools import cache, cached_property
from hashlib import sha256
from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from estoc_protocol.errors import Refusal
from estoc_server.node import Node
from estoc_server.schemas import documents
from estoc_web import assets

TEXT = "text/plain; charset=utf-8"
_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; connect-src 'self'{sockets}; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'{origins}"
)
_HOST = re.compile(r"[A-Za-z0-9.-]+(:[0-9]+)?")

Route = Callable[[Node, Request], Awaitable[Response]]


def respond(status: int, body: bytes | str, media_type: str = TEXT, caching: str = "no-store") -> Response:
    content = body.encode() if isinstance(body, str) else body
    headers = Headers(
        {
            "Date": formatdate(usegmt=True),
            "Connection": "close",
            "Content-Type": media_type,
            "Content-Length": str(len(content)),
            "Cache-Control": caching,
            "X-Content-Type-Options": "nosniff",
        }
    )
    return Response(status, HTTPStatus(status).phrase, headers, content)


def header(request: Request, name: str) -> str:
    return ", ".join(request.headers.get_all(name))


class Document:
    """A route whose content never changes while the server runs."""

    def __init__(self, content: bytes, media_type: str) -> None:
        self._content = content
        self._media_type = media_type
        self._etag = f'W/"{sha256(content).hexdigest()[:24]}"'

    @cached_property
    def _gzipped(self) -> bytes:
        return gzip.compress(self._content, 6, mtime=0)

    async def __call__(self, node: Node, request: Request) -> Response:
        if self._etag[2:] in header(request, "If-None-Match"):
            response = respond(304, b"", self._media_type, "no-cache")
            del response.headers["Content-Length"]
        elif re.search(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", header(request, "Accept-Encoding")):
            response = respond(200, self._gzipped, self._media_type, "no-cache")
            response.headers["Content-Encoding"] = "gzip"
        else:
            response = respond(200, self._content, self._media_type, "no-cache")
        # Older Safaris do not count a WebSocket to the page's own host as 'self'.
        host = header(request, "Host")
        sockets = f" ws://{host} wss://{host}" if _HOST.fullmatch(host) else ""
        origins = "".join(f" {origin}" for origin in node.settings.origins)
        response.headers["Content-Security-Policy"] = _POLICY.format(sockets=sockets, origins=origins)
        response.headers["Referrer-Policy"] = "no-referrer"
        response.headers["ETag"] = self._etag
        response.headers["Vary"] = "Accept-Encoding"
        return response


async def _alive(node: Node, request: Request) -> Response:
    return respond(200, "ok\n")


async def _ready(node: Node, request: Request) -> Response:
    if node.stopping:
        return respond(503, "stopping\n")
    try:
        await node.store.ping()
    except Refusal:
        return respond(503, "the store cannot take a commit\n")
    return respond(200, "ok\n")


async def metrics(node: Node, request: Request) -> Response:
    node.metrics.sessions = len(node.sessions.live)
    return respond(200, node.metrics.render(), "text/plain; version=0.0.4; charset=utf-8")


ROUTES: dict[str, Route] = {"/livez": _alive, "/healthz": _ready, "/readyz": _ready, "/metrics": metrics}


@cache
def _web_table() -> dict[str, Route]:
    """Every file by its path. A request only ever looks a path up here, and never reaches the disk."""
    routes: dict[str, Route] = {f"/{path}": Document(*asset) for path, asset in assets().items()}
    return routes | {"/": routes["/index.html"]}


@cache
def _schema(path: str) -> Route:
    return Document(documents.served(path) or b"", "application/json")


async def _route_to(path: str) -> Route | None:
    if path in ROUTES:
        return ROUTES[path]
    if path in documents.paths():
        return await asyncio.to_thread(_schema, path)
    return _web_table().get(path)


async def serve(node: Node, request: Request, local_port: int) -> Response:
    if request.method not in ("GET", "HEAD"):
        response = respond(405, "Only GET is served here.\n")
        response.headers["Allow"] = "GET, HEAD"
        return response
    route = await _route_to(request.path.partition("?")[0])
    private_port = node.settings.metrics_port and node.settings.metrics_port + (node.settings.worker or 0)
    if route is None or (route is metrics and private_port not in (0, local_port)):
        response = respond(404, "There is nothing at this address.\n")
    else:
        response = await route(node, request)
    if request.method == "HEAD":  # Health checkers often ask that way.
        response.body = b""
    return response
