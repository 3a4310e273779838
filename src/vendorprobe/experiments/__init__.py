"""Runs a memory engine and watches its stores.

`environment`, `manifest` and `sandbox` prepare a run. Every other module also runs inside the engine's own virtual
environment, and so imports only the standard library and the engine.
"""
