"""The `trace` probe: whether an entry point can reach an effect, from source alone.

`languages` turns files into `facts`, `resolve` says where a call leads, `effects` says what counts, and `search` finds
the chains. `tracer` puts one question to them, and `probe` is the claim.
"""
