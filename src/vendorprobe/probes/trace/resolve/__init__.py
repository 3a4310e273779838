"""What an expression can be, and so where a call leads. Nothing here knows a language or an effect."""
