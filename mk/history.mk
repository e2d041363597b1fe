.PHONY: fixtures fights bench-history

fixtures: venv ## Write the kept log of each game again, after raising its revision
	$(BIN)/python -m tests.long.keep_logs

fights: venv ## Play 1,000 bot fights of each game; each must end, replay and audit (ARGS="--fights 50 d10")
	$(BIN)/python -m tests.long.fights $(ARGS)

bench-history: .venv/.with-bench ## Time replay against eventsourcing, and the audit at ten times the size
	$(BIN)/python -m benchmarks.history
