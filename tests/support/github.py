"""GitHub's REST API on loopback: code search, repositories and issues."""

import json
import re
import time
from urllib.parse import parse_qs, urlsplit

from tests.support.web import Reply, Web


def api(body, status=200, **headers):
    return Reply(json.dumps(body), status, {k.replace("_", "-"): v for k, v in headers.items()}, "application/json")


def found(total, incomplete=False, **headers):
    item = {
        "path": "a.py",
        "html_url": "https://github.com/acme/db/blob/1/a.py",
        "repository": {"full_name": "acme/db"},
    }
    return api({"total_count": total, "incomplete_results": incomplete, "items": [item] * min(total, 1)}, **headers)


class GitHub(Web):
    token = "ghp_NotARealToken0123456789"

    def __init__(self):
        super().__init__()
        # A term's count, a Reply, or a list of those whose last one stays.
        self.index = {"memory": 835}
        self.queries, self.issues, self.writes = [], [], []
        self.pages["/search/code"] = self._search
        self.pages["/repos/acme/audit/issues"] = self._issues
        self.otherwise = api({"message": "Not Found"}, 404)

    def _search(self, request):
        if self.token not in request.headers.get("Authorization", ""):
            return api({"message": "Bad credentials"}, 401)
        (query,) = parse_qs(urlsplit(request.path).query)["q"]
        self.queries.append((query, time.time()))
        reply = self.index.get(re.fullmatch(r'"(.*)" \w+:\S+', query)[1], 0)
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        return found(reply) if isinstance(reply, int) else reply

    def _issues(self, request):
        if request.command == "GET":
            return api(self.issues[::-1])
        number = len(self.issues) + 1
        path = f"/repos/acme/audit/issues/{number}"
        issue = {"number": number, "state": "open", "url": self.url + path, **json.loads(request.body)}
        self.issues.append(issue)
        self.writes.append("open")

        def edit(request):
            issue.update(change := json.loads(request.body))
            self.writes.append("close" if change["state"] == "closed" else "update")
            return api(issue)

        self.pages[path] = edit
        return api(issue, 201)
