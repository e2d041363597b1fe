.PHONY: bench-zones spell-fights spell-table

bench-zones: venv ## Time a Warhammer round in five zones, for 10 combatants and for 100
	$(BIN)/python -m benchmarks.zones

spell-fights: venv ## Play 1,000 Warhammer bot fights, which must use all 45 spells between them
	$(BIN)/python -m tests.long.spells $(ARGS)

spell-table: venv ## Write the table of Warhammer spells again from their data
	$(BIN)/python -m tests.rules.warhammer.magic.spell_table
