import json
import re
from pathlib import Path

from msgspec.structs import fields

from estoc_rules.d10 import RULESET
from estoc_rules.d10.options import D10Options
from estoc_rules.table.core.parts import Command
from estoc_rules.table.core.state import Options
from tests.rules.d10.scenes import table_of

PAGE = (Path(__file__).parents[3] / "docs/rules/d10.md").read_text(encoding="utf-8")


def test_the_page_names_every_command_field_and_stock_sheet():
    commands = [part for part in RULESET.parts if issubclass(part, Command)]
    names = {command.__struct_config__.tag for command in commands} | {*RULESET.stock, *RULESET.samples}
    names |= {field for kind in (*commands, RULESET.sheet_type) for field in kind.__struct_fields__}
    assert names - set(re.findall(r'`"?(\w+)[`"]', PAGE)) == {"also", "repeat"}, "these two are any game's"


def test_it_gives_each_options_default():
    own = [field for field in fields(D10Options) if field.name not in Options.__struct_fields__]
    rows = re.findall(r"^\| `(\w+)` \| (\w+) \|", PAGE.partition("## Table options")[2], re.MULTILINE)
    assert rows == [(field.name, json.dumps(field.default)) for field in own]


def test_its_sheet_is_legal_and_spends_its_budget():
    sheet = json.loads(PAGE.partition("```json")[2].partition("```")[0])
    assert dict(table_of(hero=sheet).view().sheets[0].stats)["XP"] == "23 spent of 23; 1 skill point left"
