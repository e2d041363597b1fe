"""An evening between fights: talk, a player's changes before the GM, and what a character carries."""

from playwright.sync_api import expect

from tests.clients.web.pages import MARKUP, PHONE


def talk(person, line):
    box = person.page.locator(".talk .row input")
    box.fill(line)
    box.press("Enter")
    return box


def close(person):
    person.page.keyboard.press("Escape")
    expect(person.dialog).to_have_count(0)


def test_a_player_talks_on_a_phone_and_her_changes_wait_for_the_gm(gm, visit):
    gm.open_table("warhammer", witnessed=True)
    hero = gm.page.locator(".card h3").first.inner_text().strip()
    ann, bob = visit(gm.invite("Ann", 0), locale="fr-FR", **PHONE), visit(gm.invite("Bob", 1))

    ann.click("Récit")
    talk(ann, MARKUP)
    expect(bob.story.locator(".spoken")).to_have_text(f"Ann: {MARKUP}")
    talk(ann, "/r 2d6+3")
    expect(bob.story).to_contain_text("Ann rolls 2d6+3")
    for line in ("/w MJ je le vole", "/r 2d"):  # Neither is said aloud, and both stay in the box.
        box = talk(ann, line)
        expect(ann.page.locator(".talk [role=alert]")).to_be_visible()
        expect(box).to_have_value(line)
    with ann.holding("expression"):  # A late refusal does not turn the next whisper into talk.
        talk(ann, "/r 2d")
        ann.click("Aparté")
        ann.page.locator(".talk").get_by_label("GM", exact=True).check()
        box.fill("Je vole")
    expect(box).to_have_value("/r 2d Je vole")
    expect(box).to_have_accessible_name("En aparté avec GM")
    talk(ann, "Je vole Bob")
    expect(gm.story).to_contain_text("Ann, to GM: Je vole Bob")
    ann.check_accessibility()

    # Her sheet waits for the GM, who refuses one change and accepts an advance.
    ann.click("Combattants")
    gm.click("Whisper")
    gm.page.locator(".talk").get_by_label("Ann", exact=True).check()
    talk(gm, "Bob t'a vue")
    expect(ann.page.locator(".unheard")).to_contain_text("Bob t'a vue")
    expect(ann.page.locator(".unheard")).to_be_in_viewport()
    expect(bob.page.locator(".unheard")).to_be_empty()
    ann.check_accessibility()
    ann.click("Fermer")
    ann.open_card(hero)
    ann.click("Modifier la fiche")
    ann.fill({"CC": 200})
    ann.click("Soumettre au MJ")
    pending = gm.page.locator(".pending")
    expect(pending).to_contain_text("→ 200")
    gm.check_accessibility()
    pending.get_by_label("Reason, if refused").fill("bien tenté")
    gm.click("Refuse")
    expect(ann.story).to_contain_text("bien tenté")
    gm.use_on(hero, "Award experience")
    ann.use_on(hero, "Prendre une promotion (100 XP)", {"Caractéristique": "CC"})
    expect(pending).to_contain_text("XP spent")
    gm.click("Accept")
    expect(ann.story).to_contain_text(f"{hero} prend une promotion")

    ann.open_card(hero)
    for section in ("Compteurs", "Inventaire", "Notes"):
        ann.dialog.locator("summary", has_text=section).click()
    notes = ann.dialog.get_by_role("textbox", name="Notes")
    notes.fill("Doit 3 CO")
    with ann.holding("write_notes"):
        ann.click("Enregistrer les notes")
        notes.fill("Doit 3 CO à Otto")
    ann.page.wait_for_function("() => !Object.keys(localStorage).some((key) => key.endsWith('.outbox'))")
    expect(notes).to_have_value("Doit 3 CO à Otto")
    ann.click("Enregistrer les notes")
    expect(ann.dialog.get_by_role("button", name="Enregistrer les notes")).to_be_disabled()
    for fields, button, shown in (
        ({"Nouveau compteur": "Flèches", "Valeur": 12}, "Ajouter le compteur", "Dépenser : Flèches"),
        ({"Nouvel objet": "Corde"}, "Ajouter l’objet", "Retirer : Corde"),
    ):
        ann.fill(fields)
        ann.click(button)
        expect(ann.dialog).to_contain_text("En attente du MJ")
        gm.click("Accept")
        expect(ann.dialog.get_by_role("button", name=shown)).to_be_visible()
    ann.check_accessibility()
    for row in ("Flèches", "Corde"):
        ann.click_again(ann.dialog.get_by_role("button", name=f"Retirer : {row}"))
    notes.fill("x")
    notes.fill("Doit 3 CO à Otto")
    assert ".notes." not in ann.page.evaluate("Object.keys(localStorage).join()")
    close(ann)
    ann.page.locator(".own").get_by_role("button", name="Flèches").click()
    bob.open_card(hero)
    expect(bob.dialog.locator(".belongings")).to_contain_text("Flèches11")
    expect(bob.dialog.locator(".belongings")).to_contain_text("Doit 3 CO à Otto")
    close(bob)
    ann.use_on(hero, "Faire un test", {"Caractéristique": "I"})
    expect(bob.story).to_contain_text(f"{hero} — I:")

    # Being called to act does not take the keyboard from one who is in the middle of a sentence.
    gm.use_on(hero, "Set initiative", {"Initiative (empty: by the rules)": 99})
    bob.page.locator(".talk .row input").fill("Attendez")
    gm.start_fight()
    bob.page.locator(".calling").wait_for()
    gm.use_on(hero, "Add an effect", {"Name": "Blessed", "Ends": "At the end of its next turn"})
    expect(bob.card(hero)).to_contain_text("Blessed")
    expect(bob.page.locator(".talk .row input")).to_be_focused()

    # A line that is on its way as the language changes is said, and does not come back to be sent again.
    with bob.holding("Attendez"):
        box = talk(bob, "Attendez")
        bob.page.get_by_text("FR", exact=True).click()
        expect(box).to_have_accessible_name("Parler à la table")
    bob.page.reload()
    expect(bob.story.locator(".spoken", has_text="Attendez")).to_have_count(1)
    expect(box).to_have_value("")
    assert not any("vole" in frame or "tenté" in frame for frame in bob.frames)
