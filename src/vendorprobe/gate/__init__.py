"""Running in CI: the pass or fail decision, who is told of it and how, and joining shards."""
