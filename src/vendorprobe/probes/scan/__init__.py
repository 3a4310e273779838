"""One pass over a corpus's documents for all of its claims."""
