"""Git repositories, read through their objects: local, mirrored or remote."""
