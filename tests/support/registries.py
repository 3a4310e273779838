"""A Python package index and an npm registry on loopback, for the real pip and npm to talk to."""

import hashlib
import io
import json
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def tarball(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, text in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(text.encode())
            archive.addfile(info, io.BytesIO(text.encode()))
    return buffer.getvalue()


class Registries(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.projects, self.packuments = {}, {}, {}
        self.status = None
        self.downloads = []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def wheel(self, name, version, files, date="2026-01-01T00:00:00Z", python=">=3", tag="py3-none-any", requires=()):
        buffer, info = io.BytesIO(), f"{name}-{version}.dist-info"
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nRequires-Python: {python}\n"
            metadata += "".join(f"Requires-Dist: {line}\n" for line in requires)
            archive.writestr(f"{info}/METADATA", metadata)
            archive.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
            archive.writestr(f"{info}/RECORD", "")
            for path, text in files.items():
                archive.writestr(path, text)
        self._distribute(name, f"{name}-{version}-{tag}.whl", buffer.getvalue(), date, python)

    def sdist(self, name, version, setup):
        body = tarball({f"{name}-{version}/setup.py": setup, f"{name}-{version}/app.py": "def run(): ..."})
        self._distribute(name, f"{name}-{version}.tar.gz", body, "2026-01-01T00:00:00Z", ">=3")

    def yank(self, name, version):
        for file in self.projects[name]:
            if file["filename"].startswith(f"{name}-{version}-"):
                file["yanked"] = True

    def _distribute(self, name, file, body, date, python):
        self.files[f"/{file}"] = body
        entry = {"filename": file, "url": f"{self.url}/{file}", "hashes": {}, "upload-time": date}
        self.projects.setdefault(name, []).append({**entry, "requires-python": python})

    def npm(self, name, version, files, date="2026-01-01T00:00:00.000Z", body=None, **manifest):
        manifest = {"name": name, "version": version, **manifest}
        body = body or tarball(
            {f"package/{p}": text for p, text in {"package.json": json.dumps(manifest), **files}.items()}
        )
        self.files[f"/{name}-{version}.tgz"] = body
        dist = {"tarball": f"{self.url}/{name}-{version}.tgz", "shasum": hashlib.sha1(body).hexdigest()}
        packument = self.packuments.setdefault(name, {"name": name, "versions": {}, "time": {}})
        packument["versions"][version] = {**manifest, "dist": dist}
        packument["time"][version] = date
        packument["dist-tags"] = {"latest": version}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name, kind = self.path.strip("/").split("/")[-1], "application/octet-stream"
        body = self.server.files.get(self.path)
        if body is not None:
            self.server.downloads.append(self.path)
        if self.path.startswith("/simple/") and name in self.server.projects:
            page = {"meta": {"api-version": "1.1"}, "name": name, "files": self.server.projects[name]}
            body, kind = json.dumps(page).encode(), "application/vnd.pypi.simple.v1+json"
        elif name in self.server.packuments:
            body, kind = json.dumps(self.server.packuments[name]).encode(), "application/json"
        self.send_response(self.server.status or (404 if body is None else 200))
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *args):
        pass
