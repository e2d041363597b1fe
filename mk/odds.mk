.PHONY: odds bench-simulate

odds: venv ## Hold the odds against 200,000 blows in each game, and their bots against random ones
	$(BIN)/python -m tests.long.odds $(ARGS)

bench-simulate: venv ## Time a simulation on two cores against one
	$(BIN)/python -m benchmarks.simulation
