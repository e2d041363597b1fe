"""The way in: links, the lobby, and what the page weighs."""

import re

import pytest
from playwright.sync_api import expect

from estoc_rules.table.registry import ruleset_names
from estoc_web import assets
from tests.clients.web.pages import MARKUP, PHONE, ROOT

pytestmark = [pytest.mark.browser, pytest.mark.node]


def test_a_roster_file_starts_a_session_that_can_be_found_exported_and_deleted(gm, visit):
    page, title = gm.page, f"Thursday {MARKUP}"
    page.get_by_label("Warhammer").first.check()
    page.get_by_label("Title", exact=True).fill(title)
    page.get_by_text("Table options").click()
    page.get_by_label("Seconds to answer").fill("600")
    faulty = {"name": "band.csv", "mimeType": "text/csv", "buffer": b"name;CC\nGrim;lots\n"}
    page.get_by_label("drop a roster").set_input_files(faulty)
    gm.click("Open the table")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("row 2.*CC"))
    expect(page.get_by_label("Title", exact=True)).to_have_attribute("placeholder", "band")
    gm.check_accessibility()

    page.get_by_label("band.csv").set_input_files(ROOT / "examples" / "rosters" / "warhammer.csv")
    gm.click("Open the table")
    visit(gm.invite("Ann", 0)).moves.wait_for()
    gm.start_fight()
    expect(page.get_by_role("timer")).to_contain_text(re.compile(r"(9:\d\d|10:00)"))
    gm.find("Export")
    with page.expect_download() as download:
        gm.click(".yaml")
    assert page.locator(".card h3").first.inner_text() in download.value.path().read_text()
    assert download.value.suggested_filename == "thursday-img-src-x-onerror-alert-1.yaml"
    page.keyboard.press("Escape")

    gm.click("Estoc: Lobby", "link")
    page.get_by_role("searchbox").fill("thursday")
    expect(page.locator(".rows strong")).to_have_text([title])
    gm.click(f"Delete {title}")
    expect(page.get_by_text("No session matches.")).to_be_visible()


def test_a_file_dropped_under_the_wrong_game_stays_for_the_right_one(gm):
    page = gm.page
    page.get_by_label("Système d10").first.check()
    page.get_by_label("drop a roster").set_input_files(ROOT / "examples" / "rosters" / "warhammer.csv")
    page.get_by_role("button", name="Switch to Warhammer").click()
    gm.click("Open the table")
    gm.moves.wait_for()
    expect(page).to_have_title(re.compile("warhammer"))


def test_a_file_sets_the_options_and_the_gm_says_which_of_its_sides_the_bots_play(gm):
    page = gm.page
    roster = b"""
    options: {veil_enemies: true}
    combatants: [{name: Grim, side: Party}, {name: Snik, side: Greenskins}]
    """
    page.get_by_label("Warhammer").first.check()
    page.get_by_label("drop a roster").set_input_files(
        {"name": "a.yaml", "mimeType": "text/yaml", "buffer": roster}
    )
    page.get_by_label("Bots play the foes").check()
    gm.click("Open the table")
    gm.submit({"Greenskins": True})
    expect(page.locator(".card:has(.owner) h3")).to_have_text(["Snik"])
    expect(gm.card("Snik")).to_contain_text("veiled")


def test_a_link_that_leads_nowhere_says_what_to_do(visit, server):
    def token(**claims):
        return "#token=" + server.mint("player", session="gone", seat="ann", **claims)

    guest = visit(server.http_url, **PHONE)
    for fragment, advice in (
        ("", "open the link that your GM gave you"),
        (token(ttl_seconds=-3600), "This link has expired.*Ask your GM for a new link"),
        (token()[:-9], "Check that it was copied whole"),
        (token(), "This session is not on the server"),
    ):
        guest.page.goto(server.http_url + fragment)
        expect(guest.page.get_by_role("main")).to_contain_text(re.compile(advice))
    guest.check_accessibility()


def test_a_link_is_kept_on_its_device_until_it_is_forgotten(gm):
    gm.open_table("grimoire")
    assert "token" not in gm.page.url
    other_tab = gm.context.new_page()
    other_tab.goto(gm.page.url)
    expect(other_tab.get_by_role("button", name="Start the fight")).to_be_visible()
    address = gm.page.url
    gm.click("Forget my links on this device")
    expect(gm.page.get_by_role("heading")).to_have_text("Welcome to Estoc")
    gm.page.goto(address)
    gm.page.reload()
    expect(gm.page.get_by_role("heading")).to_have_text("Welcome to Estoc")


def test_the_default_table_weighs_under_300_kb_before_compression(gm, visit):
    gm.open_table("warhammer", map=True, witnessed=True)
    gm.start_fight()
    gm.page.get_by_text("tap a").wait_for()
    with_the_lobby = gm.files_loaded()
    ann = visit(gm.invite("Ann", 0))
    wanted = {"app/live/screen.js", "app/map/live.js", "app/talk/box.js", "sdk/witness.js"}
    while not wanted <= ann.files_loaded().keys():
        ann.page.wait_for_event("request")
    ann.page.wait_for_load_state("networkidle")
    assert wanted <= with_the_lobby.keys() and "app/lobby/lobby.js" not in ann.files_loaded()
    weights = [sum(map(len, files.values())) for files in (with_the_lobby, ann.files_loaded())]
    assert weights[0] < 295_000 and weights[1] < 280_000


def test_the_page_names_no_game():
    games = re.compile("|".join(ruleset_names()).encode(), re.IGNORECASE)
    assert [
        path for path, file in assets().items() if "vendor/" not in path and games.search(file.body)
    ] == []
