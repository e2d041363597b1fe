.PHONY: bench-dice

bench-dice: .venv/.with-bench ## Time rolling against d20, and odds against icepool
	$(BIN)/python -m benchmarks.dice
