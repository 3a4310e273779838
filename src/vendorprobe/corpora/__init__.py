"""Stage 2: the surfaces that claims are checked on. A kind opens a reader, which pins or records all it reads."""
