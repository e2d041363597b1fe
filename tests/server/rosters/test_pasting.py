"""Tables and stat blocks, as they come out of a book, a wiki or a chat."""

import pytest

from tests.server.rosters.files import EXAMPLES, entered, entries, refusal, warnings

RATS = [
    {"name": "Giant rat", "sheet": {"M": 6, "CC": 25, "CT": 0, "F": 2, "E": 3, "B": 5}},
    {"name": "Rat 2", "sheet": {"M": 4, "CC": 17, "CT": 0, "F": 1, "E": 1, "B": 2}},
]
ROWS = [row.split(",") for row in ("Name,M,WS,BS,S,T,W", "Giant rat,6,25,-,2,3,5", "Rat 2,4,17,-,1,1,2")]


def table(cell_separator, start="", end="", rule=None):
    lines = [start + cell_separator.join(row) + end for row in ROWS]
    return "\n".join([lines[0], *([rule] if rule else []), *lines[1:]])


def blocks(layout):
    return "\n\n".join(layout(name, ROWS[0][1:], figures) for name, *figures in ROWS[1:])


def labelled(between, within):
    return lambda name, *rows: name + between + between.join(map(within.join, zip(*rows, strict=True)))


LAYOUTS = {
    "a spreadsheet": table("\t"),
    "an empty corner": table("\t").removeprefix("Name"),
    "Markdown": table(" | ", "| ", " |", "|:--" * 7 + "|").replace("Giant rat", "**[Giant rat](/rat)**"),
    "Markdown with no frame": table(" | ", rule="--- | ---"),
    "Markdown with a short rule": table("|", "|", "|", "|-" * 7 + "|"),
    "Markdown with a short rule, aligned right": table(" | ", "| ", " |", "| -: " * 7 + "|"),
    "Markdown with a short rule and no frame": table(" | ", rule=" | ".join("-" * 7)),
    "MediaWiki": '{| class="wikitable"\n'
    + table(" || ", "|-\n| ").replace("Rat 2", "[[Rat|Rat 2]]")
    + "\n|}",
    "MediaWiki with a cell a line": "{|\n" + table("\n| ", "|-\n| ") + "\n|}",
    "DokuWiki": table(" | ", "| ", " |").replace("|", "^", 8),
    "HTML": '<table class="x">\n'
    + table("</td>\n<td>", "<tr><td>", "</td></tr>").replace(" ", "&#32;")
    + "</table>",
    "BBCode": "[table]" + table("[/td][td]", "[tr][td]", "[/td][/tr]") + "[/table]",
    "a caption under the name": blocks(
        lambda name, *rows: "\n".join([name, "Basic Profile", *map(" ".join, rows)])
    ),
    "labels stuck to their figures": blocks(labelled(" ", "")).replace("BS-", "BS0").replace(" M", ": M"),
    "box drawing": table(" │ ", "│ ", " │", "├───┼───┤"),
    "spaces in a fence": "```\n" + table("   ") + "\n```",
    "single spaces": table(" "),
    "headers over figures": blocks(lambda name, *rows: "\n".join([name, *map(" ".join, rows)])),
    "headers over figures, with tabs": blocks(lambda name, *rows: "\n".join([name, *map("\t".join, rows)])),
    "a cell a line": blocks(lambda name, *rows: "\n".join([f"{name}:", *rows[0], *rows[1]])),
    "all on one line": blocks(lambda name, *rows: " ".join([name, *rows[0], *rows[1]])),
    "a label a line": blocks(labelled("\n", ": ")),
    "labels and commas": blocks(labelled(", ", " ")),
    "labels and semicolons, in French spacing": blocks(labelled(" ; ", " : ")),
}


def pasted(text):
    return entries(text, "pasted.txt", None)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_layout_reads_the_same_with_nothing_skipped(layout, line_end):
    text = LAYOUTS[layout].replace("\n", line_end)
    assert (pasted(text), warnings(text, "pasted.txt")) == (RATS, [])


@pytest.mark.parametrize(
    "text",
    [
        "Ogres (2): AC 5; HD 4+1; #AT 1; Dmg 1-10",
        "2 Ogres (AC 5; HD 4+1; #AT 1; D 1-10).",
        "Ogres x2\nAC5, HD 4+1, #AT 1, D 1–10",
        "**2 Ogres.** AC\n5; HD 4+1; #AT 1; Dmg 1-\n10.",
        "Behind the door wait 2 Ogres (AC 5; HD 4+1; #AT 1; Dmg 1-10)",
        "Ogres (2) : CA 5 ; DV 4+1 ; #AT 1 ; Dég 1d10",
        "Ogres\nFREQUENCY: Common\nNO. APPEARING: 2\nARMOR CLASS: 5\nHIT DICE: 4+1\nDAMAGE/ATTACK: 1-10",
        "Ogres\nFréquence Commun\nNombre 2\nClasse d'Armure 5\nDés de Vie 4+1\nDégâts/Attaque 1-10",
    ],
)
def test_each_way_to_print_a_monster_reads_the_same(text):
    sheet = {
        "armour_class": 5,
        "hit_dice": 4,
        "hit_dice_bonus": 1,
        "attacks": [{"name": "blow", "damage": "1d10"}],
    }
    assert pasted(text) == [{"name": "Ogres", "count": 2, "sheet": sheet}]


def test_a_stat_block_with_no_title_enters_unnamed_with_a_warning():
    assert pasted("AC 5; HD 4")[0]["name"] == "Unnamed"
    assert "it has no name" in warnings("AC 5; HD 4", "pasted.txt")[0]


def test_each_member_of_a_group_gets_its_own_hit_points():
    monsters = entered((EXAMPLES / "grimoire.txt").read_text(), "pasted.txt")
    assert [monster.gauges["hp"] for monster in monsters] == [21, 11, 9, 8]


def test_the_lists_under_a_profile_are_its_own_and_prose_is_reported():
    text = (
        "Ottokar\n\nHe has kept this bridge for twenty years, and trusts no one.\n\nM WS BS\n4 44 36\n"
        "Skills: Haggle; Strike Mighty\nBlow; Dodge Blow\nTrappings: sword (S +1), helmet\n"
        "\nHound\nM WS BS\n6 38 -"
    )
    keeper, hound = entered(text, "pasted.txt")
    assert (keeper.name, keeper.sheet.skills, keeper.sheet.F) == ("Ottokar", ("coup_puissant", "esquive"), 3)
    assert (hound.name, hound.sheet.armour) == ("Hound", ())
    assert "skipped, from line 3: 'He has kept" in warnings(text, "pasted.txt")[0]


def test_an_advance_scheme_is_no_combatant():
    assert len(pasted("Guard\nM WS BS W\n4 41 25 8\n- +10 +10 +2")) == 1


@pytest.mark.parametrize("figures", ["4 33 25", "4 33 25 3 3"])
def test_figures_that_do_not_match_their_headers_are_never_shifted(figures):
    message = refusal(f"M WS BS S\n{figures}", "pasted.txt", None).message
    assert f"line 2 has {len(figures.split())} values under 4 headers" in message


def test_prose_is_no_stat_block():
    assert "no row of headers" in refusal("A troll lives here. I saw 2 of them.", "pasted.txt", None).message


def test_yaml_and_json_can_be_pasted_too():
    assert (
        pasted("- name: Ann\n  CC: 40") == pasted('[{"name": "Ann", "CC": 40}]') == pasted("Nom;CC\nAnn;40")
    )


def test_a_profile_with_a_slip_is_refused_and_not_claimed_by_a_game_that_would_skip_its_figures():
    text = "Hans\nM WS BS S T W oops\n4 44 36 4 3 9\nSkills: Haggle\nWeapon: sword"
    assert "6 values under 7 headers" in refusal(text, "a.txt", None).message


def test_a_column_headed_by_a_number_sign_still_counts_when_one_of_its_cells_is_odd():
    assert [entry["count"] for entry in entries("Name,#,WS\nA,6.0,30\nB,2.00E+00,30")] == [6, 2]
    assert refusal("Name,#,WS\nA,6,30\nB,n/a,30").faults[0].path == "row 3, #"


@pytest.mark.parametrize("gap", [" ", "\t"])
@pytest.mark.parametrize(
    "lines",
    [
        ("Starter Profile", "Advance Scheme", "Current Profile"),
        ("Profil initial", "Plan de carrière", "Profil actuel"),
    ],
)
def test_a_character_sheet_gives_one_combatant_with_its_current_profile(lines, gap):
    rows = [("", "M CC CT F"), *zip(lines, ("4 31 25 3", "- +10 - +1", "4 41 25 4"), strict=True)]
    text = "Hans\n" + "\n".join(gap.join([name, *cells.split()]) for name, cells in rows)
    assert pasted(text) == [{"name": "Hans", "sheet": {"M": 4, "CC": 41, "CT": 25, "F": 4}}]
    assert len(warnings(text, "pasted.txt")) == 2


@pytest.mark.parametrize(
    "text",
    [
        "|Name|Profile|WS|BS|\n|---|---|---|---|\n|Ann|Human||48|\n||Goblin|||",
        "|Name|Profile|WS|BS|\n|-|-|-|-|\n|Ann|Human||48|\n||Goblin|||",
        "^ Name ^ Profile ^ WS ^ BS ^\n| Ann | Human || 48 |\n| | Goblin |||",
        "||Name||Profile||WS||BS||\n|Ann|Human| |48|\n| |Goblin| | |",
        "||Name||Profile||WS||BS||\n||Ann||Human||||48||\n||||Goblin||||||",
        "Party | session 3\n||Name||Profile||WS||BS||\n|Ann|Human| |48|\n| |Goblin| | |",
        "Name|Profile|WS|BS\nAnn|Human||48\n|Goblin||",
    ],
)
def test_an_empty_cell_between_bars_keeps_its_column(text):
    ann = {"name": "Ann", "stock": "humain", "sheet": {"CT": 48}}
    assert entries(text, "pasted.txt") == [ann, {"stock": "gobelin"}]


@pytest.mark.parametrize(
    "notes", ["| who | owes |\n|---|---|\n| Bob | 3^2 |", "```\n**map**\n```", "<table><td>1", "{| a\n| b"]
)
def test_markup_within_a_quoted_cell_is_its_text(notes):
    (ann,) = entries(f'Name,Profile,Character notes\nAnn,Human,"Debts\n{notes}\nPaid"\n')
    assert ann["character_notes"] == f"Debts\n{notes}\nPaid"


def test_a_row_of_dashes_is_a_rule_only_under_the_headers():
    (fault,) = refusal("|Name|BS|\n|-|-|\n|Ann|30|\n|-|-|", "pasted.txt").faults
    assert fault.path == "row 4, Name"
