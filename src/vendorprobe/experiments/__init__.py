"""What runs inside an engine's sandbox, and so imports only the standard library and the engine.

It is no stage: the `experiment` probe starts it. `protocol`, `facts` and `stores` are public, for users' own drivers.
"""
