"""The probes that ask a server or GitHub's API."""
