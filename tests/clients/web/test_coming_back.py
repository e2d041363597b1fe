"""What the page shows after a reload with a command unanswered, or after the server has lost commits."""

import shutil

import pytest
from playwright.sync_api import expect

from estoc_client import BlockingClient
from tests.support.server import ServerProcess

# As when the connection is lost. The next page has the real `send` again.
DROP_FRAMES = "() => void (WebSocket.prototype.send = () => {})"
OUTBOX_IS_EMPTY = "() => !Object.keys(localStorage).some((key) => key.endsWith('.outbox'))"
# From the start of each page, commands wait for `release()`.
HOLD_COMMANDS = """{
  const [send, held] = [WebSocket.prototype.send, []];
  WebSocket.prototype.send = function (frame) {
    if (frame.includes('"type":"command"')) held.push(() => send.call(this, frame));
    else send.call(this, frame);
  };
  window.release = () => {
    WebSocket.prototype.send = send;
    for (const go of held) go();
  };
}"""


def save_unanswered(gm, fields):
    gm.open_table("d10")
    gm.click("New sheet")
    gm.fill(fields)
    gm.page.evaluate(DROP_FRAMES)
    gm.click("Save")
    assert not gm.page.evaluate(OUTBOX_IS_EMPTY)


def test_a_sheet_that_is_saved_again_after_a_reload_is_added_once(gm):
    save_unanswered(gm, {"Name": "Perceval", "Strength": 4})
    gm.page.add_init_script(HOLD_COMMANDS)
    gm.page.reload()
    expect(gm.dialog.get_by_label("Strength", exact=True)).to_have_value("4")
    gm.click("Save")
    gm.page.evaluate("release()")
    expect(gm.dialog).to_have_count(0)
    gm.page.wait_for_function(OUTBOX_IS_EMPTY)
    assert gm.page.locator(".card", has_text="Perceval").count() == 1


@pytest.mark.parametrize("xp", ["", 5], ids=["added", "refused"])
def test_a_draft_outlives_the_next_page_s_answer_only_if_it_is_refused(gm, xp):
    save_unanswered(gm, {"Name": "Perceval", "Strength": 9, "XP": xp})
    gm.page.keyboard.press("Escape")
    gm.page.wait_for_function("() => !Object.keys(sessionStorage).some((key) => key.endsWith('.dialog'))")
    gm.page.reload()
    gm.page.wait_for_function(OUTBOX_IS_EMPTY)
    expect(gm.card("Perceval")).to_have_count(0 if xp else 1)
    gm.click("New sheet")
    assert gm.dialog.get_by_label("Name", exact=True).first.input_value() == ("Perceval" if xp else "")


def test_an_open_library_drops_what_a_restore_took_away(visit, tmp_path):
    (kept := tmp_path / "kept").mkdir()
    with ServerProcess(tmp_path, f"sqlite://{kept}/fights.db") as server:
        with BlockingClient(server.url, server.admin_token) as admin:
            created = admin.create("warhammer")
        backup = shutil.copytree(kept, tmp_path / "backup")
        gm = visit(f"{server.http_url}#token={created.gm_token}")
        gm.find("Library")
        with BlockingClient(server.url, created.gm_token) as client:
            library = b'{"ruleset": "warhammer", "stock": [{"name": "Troll des ponts", "sheet": {"CC": 41}}]}'
            client.session(created.session).import_roster("library.json", library)
        expect(gm.dialog.locator(".kept")).to_contain_text("Troll des ponts")

        server.kill()
        shutil.rmtree(kept)
        backup.rename(kept)
        server.start()
        expect(gm.dialog.locator(".kept li")).to_have_count(0)
