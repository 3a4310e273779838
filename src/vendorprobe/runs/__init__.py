"""Stage 4: checks an audit's rows, judges and records them, verifies a record, and says what drifted."""
