"""From an entry to its effects: the graph of calls and handoffs, and the chains that are worth showing."""
