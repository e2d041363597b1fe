from collections import Counter
from pathlib import Path

from estoc_rules.warhammer.magic.spellbook import source_spells
from tests.rules.warhammer.magic.spell_table import PAGE, page


def test_each_college_has_the_sources_spells():
    counts = Counter(spell.college for spell in source_spells().values())
    assert list(counts.values()) == [9, 4, 3, 8, 5, 7, 8, 1]


def test_each_spell_has_a_test_of_its_own():
    for name, spell in source_spells().items():
        tests = Path(__file__).with_name("spells") / f"test_{spell.college}.py"
        assert f"def test_{name}(" in tests.read_text(encoding="utf-8")


def test_the_table_in_the_docs_is_that_of_the_data():
    assert PAGE.read_text(encoding="utf-8") == page(), "run `make spell-table`"
