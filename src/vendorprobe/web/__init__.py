"""HTTP, its recording and replay, and the text of what it returns. Knows nothing of corpora or claims."""
