"""The snippets of docs/embedding.md, on a site that the server allows and on one that it does not."""

import re
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from estoc_client import BlockingClient
from tests.clients.web.pages import ROOT
from tests.support.ports import HOST
from tests.support.server import ServerProcess

pytestmark = pytest.mark.browser
TABLE, REPLAY, SDK = re.findall(r"```html\n(.*?)```", (ROOT / "docs" / "embedding.md").read_text(), re.DOTALL)
FETCH = """([url, token]) =>
    fetch(url, { headers: { Authorization: `Bearer ${token}` } }).then((got) => got.json(), () => null)"""


@contextmanager
def site(folder):
    """Its name is not the server's, so that the browser treats the frames as a third party's."""
    with ThreadingHTTPServer((HOST, 0), partial(SimpleHTTPRequestHandler, directory=folder)) as pages:
        Thread(target=pages.serve_forever, args=[0.02]).start()
        try:
            yield f"http://localhost:{pages.server_port}"
        finally:
            pages.shutdown()


def test_only_an_allowed_site_frames_the_table_and_loads_the_sdk(visit, tmp_path):
    with (
        site(tmp_path) as allowed,
        site(tmp_path) as other,
        ServerProcess(tmp_path / "server", f"sqlite://{tmp_path}/fights.db", origin=allowed) as server,
        BlockingClient(server.url, server.admin_token) as admin,
    ):
        gm = admin.join(admin.create("d10", title="The ford", options={"witnessed_dice": True}).session)
        gm.send(
            {
                "type": "add",
                "entries": [{"name": "Ulrika", "owner": "ann", "stock": admin.rulesets()[0].stock[0].value}],
            }
        )
        ann, crowd = gm.invite("ann"), gm.invite("crowd", "spectator")
        snippets = TABLE.replace("TOKEN", ann) + (REPLAY + SDK).replace("TOKEN", crowd)
        html = '<link rel="icon" href="data:,">' + snippets.replace(
            "https://fights.example.org/", server.http_url
        )
        (tmp_path / "index.html").write_text(html)
        session_url = f"{server.http_url}v1/sessions/{gm.id}"

        page = visit(allowed).page
        table, replay = (page.frame_locator(f"[title='The {name}']") for name in ("fight", "replay"))
        expect(table.locator(".card")).to_contain_text("Ulrika")
        expect(replay.locator("[data-shown-seq]")).to_be_visible()
        expect(page).to_have_title("The ford")
        gm.send({"type": "note", "text": "<b>Rain.</b>"})
        for story in (page.locator("#story"), table.locator(".story")):
            expect(story).to_contain_text("<b>Rain.</b>")
        assert page.evaluate(FETCH, [session_url, ann])["seat"] == "ann"

        stranger = visit(other)
        assert stranger.page.evaluate(FETCH, [session_url, ann]) is None
        assert [frame for frame in stranger.page.frames if frame.url.startswith(server.http_url)] == []
        assert stranger.page.title() != "The ford"
        complaints = "\n".join(stranger.faults)
        assert "frame-ancestors" in complaints and re.search(r"sdk/index\.js.*CORS", complaints)
        stranger.faults.clear()
        page.close()
        stranger.page.close()
