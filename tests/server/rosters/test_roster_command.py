"""`estoc roster`, on files and against a real server."""

import asyncio
import csv
import json
from itertools import pairwise

import pytest
from click.testing import CliRunner

from estoc_cli.main import main
from estoc_client import Client
from tests.server.history.logs import GAMES
from tests.server.rosters.files import EXAMPLES

ILLEGAL = "Nom;Arme;Armure\nAnn;dague;\nBob;hallebarde;bouclier\n"


def roster(*arguments):
    return CliRunner().invoke(main, ["roster", *map(str, arguments)])


@pytest.mark.parametrize("game", GAMES)
def test_a_template_says_the_same_through_every_format(game, tmp_path):
    files = [tmp_path / f"party.{suffix}" for suffix in ("xlsx", "yaml", "csv", "tsv", "json")]
    assert roster("template", game, files[0], "--lang", "fr").exit_code == 0
    for source, target in pairwise(files):
        assert roster("convert", source, target, "--ruleset", game).exit_code == 0
    first, last = (roster("check", "--json", file) for file in (files[0], files[-1]))
    assert (first.exit_code, first.stdout) == (0, last.stdout)


def test_a_file_is_replaced_only_on_request(tmp_path):
    (out := tmp_path / "party.csv").write_text("mine")
    assert (roster("template", "d10", out).exit_code, out.read_text()) == (2, "mine")
    assert roster("template", "d10", out, "--force").exit_code == 0


def test_a_file_is_replaced_in_one_step_and_keeps_its_permissions(tmp_path):
    (out := tmp_path / "party.csv").write_text("mine")
    assert roster("template", "d10", new := tmp_path / "new.csv").exit_code == 0
    assert new.stat().st_mode == out.stat().st_mode
    out.chmod(0o640)
    with out.open() as reader:
        assert roster("template", "d10", out, "--force").exit_code == 0
        assert reader.read() == "mine"
    assert (out.read_bytes(), out.stat().st_mode & 0o777) == (new.read_bytes(), 0o640)


@pytest.mark.parametrize("lang", ["en", "fr"])
async def test_a_tsv_file_is_written_with_tabs(serve, lang, tmp_path):
    server = await serve()
    name = 'Ann, "the Red"; 2nd'
    (source := tmp_path / "party.json").write_text(json.dumps([{"name": name, "sheet": {"CC": 41}}]))
    async with Client(server.url, server.admin_token) as client:
        created = await client.create("warhammer")
        await client.session(created.session).import_roster(source.name, source.read_bytes())
    for command, *given in (("convert", source), ("export", server.link(created.gm_token))):
        out = tmp_path / f"{command}.TSV"
        assert (await asyncio.to_thread(roster, command, *given, out, "--lang", lang)).exit_code == 0
        _, row = csv.reader(out.read_text("utf-8-sig").splitlines(), delimiter="\t")
        assert {name, "41"} <= set(row)
        assert json.loads(roster("check", "--json", out).stdout)["entries"][0]["name"] == name


def test_an_illegal_sheet_fails_the_check_unless_admitted(tmp_path):
    (file := tmp_path / "party.csv").write_text(ILLEGAL)
    refused, admitted = roster("check", file), roster("check", file, "--admit")
    assert (refused.exit_code, admitted.exit_code) == (2, 0)
    assert "row 3, Armure" in refused.stderr
    assert "admitted: row 3, Armure" in admitted.stdout


async def test_a_file_enters_a_session_whole_or_not_at_all_and_comes_out_again(serve, tmp_path):
    server = await serve()
    (illegal := tmp_path / "illegal.csv").write_text(ILLEGAL)
    (army := tmp_path / "army.csv").write_text("Nom;CC\n" + "".join(f"Soldat {n};{n}\n" for n in range(200)))
    async with Client(server.url, server.admin_token) as client:
        created = await client.create("warhammer")
        table, link = await client.join(created.session), server.link(created.gm_token)
        before = table.seq

        refused = await asyncio.to_thread(roster, "import", link, illegal)
        assert (refused.exit_code, "row 3, Armure" in refused.stderr) == (2, True)
        for file in (army, EXAMPLES / "warhammer.yaml"):
            assert (await asyncio.to_thread(roster, "import", link, file)).exit_code == 0
        moment = await table.seek()
        assert (moment.seq - before, len(moment.view.combatants)) == (2, 207)

        assert (await asyncio.to_thread(roster, "export", link, tmp_path / "next.xlsx")).exit_code == 0
    assert roster("check", tmp_path / "next.xlsx").stdout == "207 combatants for warhammer.\n"


def test_a_pasted_stat_block_is_shown_as_it_is_understood_in_the_readers_language():
    pasted = "Ogre : CA 5 ; DV 4+1 ; Dég 1-10"
    result = CliRunner().invoke(main, ["roster", "check", "-", "--lang", "fr"], input=pasted)
    assert result.stdout.splitlines() == [
        "1 combattant pour grimoire.",
        "  ligne 1: Nom Ogre; Classe d'armure 5; Dés de vie 4; Bonus aux dés de vie 1; Attaques Coup (1d10)",
    ]
    assert result.stderr == "avertissement : ligne 1, Dég : « 1-10 » est lu comme 1d10\n"


def test_a_column_can_be_skipped_from_the_command_line(tmp_path):
    (file := tmp_path / "party.csv").write_text("Name,WS,Hat\nAnn,40,red\n")
    assert (roster("check", file).exit_code, roster("check", file, "--skip", "Hat").exit_code) == (2, 0)


@pytest.mark.parametrize(
    ("game", "headers"),
    [
        ("warhammer", "M,WS,BS,S,T,W,I,A,Dex,Ld,Int,Cl,WP,Fel"),
        ("d10", "Strength,Agility"),
        ("grimoire", "Hit dice"),
    ],
)
def test_the_english_template_has_english_headers(game, headers, tmp_path):
    roster("template", game, out := tmp_path / "party.csv")
    first_line = out.read_text("utf-8-sig").splitlines()[0]
    assert (headers in first_line, first_line.isascii()) == (True, True)


def test_a_skip_that_names_no_column_is_told(tmp_path):
    (file := tmp_path / "party.csv").write_text("Name,Profile,WS,BS\nAnn,Human,40,30\n")
    assert "no column is headed exactly “ws”" in roster("check", file, "--skip", "ws").stderr
    assert "aucune colonne" in roster("check", file, "--skip", "ws", "--lang", "fr").stderr
    assert roster("check", file, "--skip", "WS").stderr == ""
