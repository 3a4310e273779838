"""The GitHub token, for the API and for git: GitHub throttles anonymous downloads by IP address."""

import base64
import os


def token() -> str:
    return os.environ.get("GITHUB_TOKEN", "").strip() or os.environ.get("GH_TOKEN", "").strip()


def token_for_git(url: str) -> dict[str, str]:
    """Environment variables that make git send the token from its first request. Empty for any other server."""
    server = (os.environ.get("GITHUB_SERVER_URL") or "https://github.com").rstrip("/") + "/"
    if not token() or not url.lower().startswith(server.lower()):
        return {}
    login = base64.b64encode(f"x-access-token:{token()}".encode()).decode()
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(first + 2)}
    # The empty value drops a header that is already configured: GitHub refuses a request with two.
    for index, value in enumerate(("", f"Authorization: Basic {login}"), first):
        variables[f"GIT_CONFIG_KEY_{index}"] = f"http.{server}.extraheader"
        variables[f"GIT_CONFIG_VALUE_{index}"] = value
    return variables
