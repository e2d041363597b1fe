"""Three evenings of one campaign, with the server stopped between them."""

import jwt
import pytest
from playwright.sync_api import expect

from estoc_client import BlockingClient
from tests.clients.web.pages import PHONE
from tests.support.server import ServerProcess


@pytest.fixture
def server(tmp_path):
    with ServerProcess(tmp_path, bot_pause_seconds=0) as process:
        yield process


def save(gm, fields):
    """Fill in a form of the library or the reserve, which then gives way to its list."""
    gm.fill(fields)
    gm.click("Save")
    expect(gm.dialog.locator("form")).to_have_count(0)


def close(person):
    person.page.keyboard.press("Escape")
    expect(person.dialog).to_have_count(0)


def prepare(gm, name, profile, count):
    gm.find("Reserve and encounters")
    gm.click("Prepare an encounter")
    save(gm, {"Name": name, "Profile": profile, "How many": count})


def win(gm, name, foes):
    gm.page.get_by_label("Name of the fight").fill(name)
    gm.start_fight()
    for foe in foes:
        gm.hurt(foe, 99)
    gm.moves.get_by_role("heading", name="The fight is over").wait_for()
    gm.click("Clear the fallen")
    expect(gm.card(foes[0])).to_have_count(0)


def next_evening(server, session, gm, *players):
    """Everyone closes the page and the server stops. They come back by its bare address."""
    for person in (gm, *players):
        person.page.evaluate("sessionStorage.clear()")
        person.page.goto("about:blank")
    assert server.stop() == 0
    server.start()
    for person in (gm, *players):
        person.page.goto(server.http_url)
    gm.page.locator(f"a[href='#session={session}']").click()
    for person in (gm, *players):
        person.moves.wait_for()


def test_three_evenings_with_no_second_link_and_no_file(server, visit):
    with BlockingClient(server.url, server.admin_token) as admin:
        session = admin.create("warhammer", title="La campagne", format=2).session
        heroes = [{"name": name, "stock": "humain", "side": "heroes"} for name in ("Gunnar", "Elsa")]
        admin.session(session).send({"type": "add", "entries": heroes})
    gm = visit(f"{server.http_url}#token={server.admin_token}&session={session}")

    # The first evening: Ann's only link, a weapon and a profile of the GM's own, and a first fight.
    anns_link = gm.invite("Ann", 0)
    ann = visit(anns_link, **PHONE)
    gm.find("Library")
    gm.click("Weapons")
    gm.click("New")
    gm.fill({"Name": "Hache runique", "Damage": "2d"})
    gm.click("Save")
    expect(gm.dialog.locator("label:has(> span:text-is('Damage')) .fault")).to_be_visible()
    save(gm, {"Damage": "2d6"})
    gm.click("Spells")
    gm.click("New")
    gm.dialog.get_by_role("button", name="Add").click()
    save(gm, {"Name": "Brasier", "College": "bright", "Parts 1": "2d6"})
    gm.click("Edit: Brasier")
    save(gm, {"Parts 1": "3d6"})
    expect(gm.story).to_contain_text("Brasier, level 3, 24 PM")
    gm.click("Profiles")
    gm.click("New")
    gm.dialog.locator("summary").nth(1).click()
    save(gm, {"Name": "Skaven", "CC": 41, "Weapon": "Hache runique"})
    expect(gm.dialog.get_by_role("listitem")).to_contain_text(["CC 41"])
    gm.check_accessibility()
    close(gm)
    prepare(gm, "Rats des égouts", "Skaven", 1)
    expect(gm.dialog.locator(".difficulty")).to_contain_text("The party wins")
    gm.check_accessibility()
    ann.reach(gm.seq)
    assert not [frame for frame in ann.frames if "Skaven" in frame or "runique" in frame]
    gm.click("Bring on: Rats des égouts")
    expect(ann.card("Skaven")).to_have_count(1)
    gm.hurt("Gunnar", 2)
    win(gm, "Les égouts", ["Skaven"])
    gm.use_on("Elsa", "Move to the reserve")
    prepare(gm, "Le guet-apens", "Skaven", 2)
    close(gm)

    # The second: Elsa comes out of the reserve, for Bob.
    next_evening(server, session, gm, ann)
    gm.find("Reserve and encounters")
    gm.click_again(gm.dialog.get_by_role("button", name="Bring on: Elsa"))
    gm.click("Bring on: Elsa")
    expect(gm.dialog.get_by_text("No one is in reserve.")).to_be_visible()
    close(gm)
    bob = visit(gm.invite("Bob", 1))
    gm.find("Reserve and encounters")
    gm.click("Bring on: Le guet-apens")
    expect(gm.dialog).to_have_count(0)
    win(gm, "Le pont", ["Skaven", "Skaven 2"])

    # The third: a month has gone by, and the token in Ann's link has expired. She has kept a later one.
    first = anns_link.partition("token=")[2]
    assert jwt.decode(first, options={"verify_signature": False})["renews"] == 30 * 86400
    with BlockingClient(server.url, server.admin_token) as admin:
        seats = {seat.name: seat.id for seat in admin.session(session).seek().view.table.seats}
    expired = server.mint(
        "player", ttl_seconds=-1, session=session, seat=seats["Ann"], name="Ann", renews=30 * 86400
    )
    ann.page.evaluate(AGE_THE_LINK, [first, expired])
    next_evening(server, session, gm, ann, bob)
    for player, hero in ((ann, "Gunnar"), (bob, "Elsa")):
        expect(player.page.locator(".own").first).to_contain_text(hero)
    gm.use("Add combatants", {"Profile": "Skaven"})
    win(gm, "Le repaire", ["Skaven"])
    with BlockingClient(server.url, server.admin_token) as admin:
        view = admin.session(session).seek().view
    assert [(c.name, c.owner, c.gauges[0].max - c.gauges[0].value) for c in view.combatants] == [
        ("Gunnar", seats["Ann"], 2),
        ("Elsa", seats["Bob"], 0),
    ]
    assert not [frame for frame in ann.frames + bob.frames if "guet-apens" in frame or "Rats des" in frame]

    fights = ["Les égouts", "Le pont", "Le repaire"]
    bob.click("Replay", "link")
    expect(bob.page.locator("ol.fights a")).to_have_text(fights)
    gm.page.goto(server.http_url)
    gm.page.locator("details.fights summary").click()
    expect(gm.page.locator("ol.fights a")).to_have_text(fights)
    expect(gm.page.locator("ol.fights small")).to_contain_text(["Won by"] * 3)


# Puts one token for another wherever the browser keeps it, or names something after its signature.
AGE_THE_LINK = """([first, expired]) => {
  const aged = (text) => text.replace(first, expired).replace(first.split(".")[2], expired.split(".")[2]);
  const kept = Object.entries(localStorage);
  localStorage.clear();
  for (const [key, value] of kept)
    localStorage.setItem(aged(key), key.includes("renewed") ? value : aged(value));
}"""
