.PHONY: slow-reader

slow-reader: venv redis ## Play 10,000 commits past a spectator that has stopped reading
	$(BIN)/python -m tests.long.slow_reader
