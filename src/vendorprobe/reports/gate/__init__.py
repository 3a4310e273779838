"""The pass or fail decision for CI, and who is told of it."""
