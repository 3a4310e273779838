"""Real things for tests to work on: projects on disk, git repositories, loopback servers and registries."""
