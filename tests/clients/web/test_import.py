"""A roster is pasted, looked over and mended before it enters."""

import re

import pytest
from playwright.sync_api import expect

from tests.clients.web.pages import MARKUP, PHONE

pytestmark = [pytest.mark.browser, pytest.mark.node]

WIKI = f"""\
| Name | Player | HD | Attacks | Hat | Defence |
|---|---|---|---|---|---|
| Brute | Élodie | 4+1 | 2-12 | red | 5 |
| Mauler | | 3 | 3 | blue | 6 |
| {MARKUP} | | | | | |
"""


def test_a_pasted_table_is_mended_then_invites_its_player_and_comes_back_as_an_update(gm, visit):
    page, preview = gm.page, gm.page.get_by_role("region", name="What was understood")
    page.get_by_label("Warhammer").first.check()
    assert "app/import/preview.js" not in gm.files_loaded()
    page.get_by_label("Or paste").fill(WIKI)
    page.get_by_role("button", name=re.compile("Switch to .*Grimoire")).click()
    expect(preview.get_by_role("status")).to_contain_text("4 faults to mend")
    expect(preview).to_contain_text("“2-12” is read as 2d6")
    gm.check_accessibility()
    preview.get_by_label("What the column Hat is").select_option(label="(skip)")
    preview.get_by_label("What the column Defence is").select_option(label="Armour class")
    preview.get_by_label("row 4, Attacks").fill("1d4/1d4")
    page.keyboard.press("Enter")
    preview.get_by_label("Take row 5").uncheck()
    expect(preview.get_by_role("status")).to_have_text("2 combatants to add · 1 note")
    gm.click("Open the table")
    expect(gm.dialog.get_by_label("Élodie")).to_be_checked()
    player = visit(gm.take_link(), **PHONE)
    expect(page.locator(".card h3")).to_have_text(["Brute", "Mauler"])
    player.moves.wait_for()
    expect(gm.card("Brute")).to_contain_text("Élodie")

    # One who came with no side is a foe, until a player is invited to play it.
    expect(gm.card("Mauler")).to_have_class(re.compile("foes"))
    gm.invite("Bob", 1)
    expect(gm.card("Mauler")).to_have_class(re.compile("heroes"))

    gm.click("Import a roster")
    page.get_by_label("Or paste").fill("Mauler: AC 2; HD 3\nBog crawlers (2): AC 6; HD 2; #AT 1; Dmg 1-6")
    expect(preview).to_contain_text("Already at the table: Mauler.")
    gm.dialog.locator("input[type=file]").dispatch_event("cancel")  # As when its picker is dismissed.
    page.get_by_label("Update those who are already here").check()
    expect(preview).to_contain_text("Updates Mauler: Armour class: 6 → 2")
    page.set_viewport_size(PHONE["viewport"])
    gm.check_accessibility()
    gm.click("Import")
    expect(player.page.locator(".roster .card")).to_have_count(4)

    page.set_viewport_size({"width": 1280, "height": 720})
    gm.use("Rename the session", {"Title": "The bog"})
    expect(player.page.get_by_role("heading", level=1)).to_have_text("The bog")
    before_the_fork = player.page.url
    gm.click("Replay", "link")
    gm.click("Fork from here")
    gm.submit({"Title": "The bog again", "Keep the seats": True})
    player.page.get_by_role("button", name="Play goes on in “The bog again”").click()
    expect(player.page.get_by_role("heading", level=1)).to_have_text("The bog again")
    expect(gm.card("Brute")).to_contain_text("Élodie")
    assert player.session == gm.session

    # Whoever has the device next gets in neither by the first table, nor by the fork's own GM link.
    gm.click("Estoc: Lobby", "link")
    expect(page.get_by_role("heading", level=1)).to_have_text("Lobby")
    for person in (gm, player):
        person.click("Forget my links on this device")
        expect(person.page.get_by_role("heading")).to_have_text("Welcome to Estoc")
        assert "eyJ" not in person.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    player.page.goto(before_the_fork)
    player.page.reload()
    expect(player.page.get_by_role("heading")).to_have_text("Welcome to Estoc")
