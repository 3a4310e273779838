"""One pass over a corpus's documents, and the matchers that run in it."""
