"""A real web server on loopback."""

import contextlib
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

PYTHON_DOCS = min(Path("/usr/share/doc").glob("python3.*/html"), default=Path("/usr/share/doc/python3.11/html"))


@dataclass
class Reply:
    # Text, bytes, or an iterator of bytes that is sent as it comes.
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    type: str = "text/html; charset=utf-8"


def html(body, head=""):
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"


def plain(text):
    return Reply(text, type="text/plain; charset=utf-8")


def redirect(location, status=301):
    return Reply(status=status, headers={"Location": location})


def sitemap(urls, tag="url"):
    root = "urlset" if tag == "url" else "sitemapindex"
    entries = "".join(f"<{tag}><loc>{url}</loc></{tag}>" for url in urls)
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, self.headers))
        time.sleep(self.server.latency)
        reply = self.server.answer(self)
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        length = {"Content-Length": len(body)} if isinstance(body, bytes) else {"Connection": "close"}
        with contextlib.suppress(OSError):
            self.send_response(reply.status)
            for name, value in {"Content-Type": reply.type, **length, **reply.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)

    do_POST = do_PATCH = do_GET

    def log_message(self, *args):
        pass


class Web(ThreadingHTTPServer):
    """`pages` maps a path to a body, a Reply, a function of the request, or a list whose last one stays."""

    request_queue_size = 64

    def __init__(self, address="127.0.0.1"):
        super().__init__((address, 0), _Handler)
        self.url = f"http://{address}:{self.server_port}"
        self.pages, self.requests, self.latency = {}, [], 0
        self.otherwise = Reply("No such page", 404)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, request):
        reply = self.pages.get(request.path, self.pages.get(urlsplit(request.path).path, self.otherwise))
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        return reply(request) if callable(reply) else reply

    def asked(self, path):
        return sum(asked == path for asked, _ in self.requests)

    def page(self, path="/docs/page"):
        return f'kind = "page"\nurl = "{self.url}{path}"\n'

    def site(self, path="/sitemap.xml"):
        return f'kind = "site"\nurl = "{self.url}{path}"\n'

    def serve_python_docs(self, count=None):
        """That many pages, as copies of the first 500 under new paths. By default, the whole documentation."""
        files = sorted(PYTHON_DOCS.rglob("*.html"))[: count and 500]
        paths = {}
        for index in range(count or len(files)):
            file = files[index % len(files)]
            paths[f"/{index // len(files)}/{file.relative_to(PYTHON_DOCS)}"] = file
        self.pages |= {path: lambda _, file=file: file.read_bytes() for path, file in paths.items()}
        self.pages["/sitemap.xml"] = sitemap(self.url + path for path in paths)
        return list(paths)

    def handle_error(self, *args):
        pass

    def __exit__(self, *args):
        self.shutdown()
        self.server_close()
