"""The Node backend that keeps no connection, with users who follow the links that it mails them."""

import html
import os
import re
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.support.ports import HOST
from tests.support.server import SECRET, ServerProcess

EXAMPLE = Path(__file__).parents[2] / "examples" / "play-by-post" / "server.js"


def first_button(page):
    key, command = (re.search(f'name="{name}" value="(.*?)"', page) for name in ("key", "command"))
    return command and {"key": key[1], "command": html.unescape(command[1])}


@pytest.mark.node
def test_users_are_mailed_their_turns_until_the_fight_is_over(tmp_path):
    flags = {"webhook_network": f"{HOST}/32", "bot_pause_seconds": 0, "no_bots_use_odds": True}
    with (
        ServerProcess(tmp_path, f"sqlite://{tmp_path}/fights.db", **flags) as server,
        httpx.Client(trust_env=False, verify=False, timeout=60) as browser,
        subprocess.Popen(
            ["node", EXAMPLE, "d10", "ann", "bob"],
            env=os.environ | {"ESTOC_URL": server.http_url, "ESTOC_SECRET": SECRET, "PORT": "0"},
            stdout=subprocess.PIPE,
            text=True,
        ) as backend,
    ):
        try:
            played, mail = set(), ""
            for mail in backend.stdout:
                if not (turn := re.fullmatch(r"To (\w+): It is your turn\. (\S+)\n", mail)):
                    break
                user, link = turn.groups()
                if form := first_button(browser.get(link).raise_for_status().text):
                    click, again = (browser.post(link, data=form).status_code for _ in range(2))
                    assert (click, again) in ((200, 200), (409, 409))  # A bot may have moved first.
                    played |= {user} if click == 200 else set()
            assert mail.startswith("To everyone: The fight is over.") and played == {"ann", "bob"}

            assert browser.get(link.replace(f"/{user}/", "/gm/")).status_code == 404
            cheat = {"key": "cheat", "command": '{"type": "undo"}'}
            assert browser.post(link, data=cheat).status_code == 403
            assert (
                browser.post(httpx.URL(link).join("/estoc"), json={"type": "fight.ended"}).status_code == 401
            )
        finally:
            backend.kill()
