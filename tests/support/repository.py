"""A real git repository."""

import os
import subprocess

from tests.support.project import write_files


class Repository:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True)
        self.git("init", "-q", "-b", "main")

    def git(self, *args, date="2026-01-01T12:00:00Z"):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        env = {**os.environ, "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        done = subprocess.run(["git", *identity, *args], cwd=self.path, env=env, check=True, capture_output=True)
        return done.stdout.decode(errors="replace").strip()

    def commit(self, files, message="Change", date="2026-01-01T12:00:00Z"):
        write_files(self.path, files)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, date=date)
        return self.git("rev-parse", "HEAD")

    def lose(self, path, ref="HEAD"):
        """Deletes a file's object, as in a snapshot that lacks large blobs."""
        digest = self.git("rev-parse", f"{ref}:{path}")
        (self.path / ".git" / "objects" / digest[:2] / digest[2:]).unlink()

    def spoil(self, path):
        """Afterwards the file's size can still be read, and its content can't."""
        digest = self.git("rev-parse", f"HEAD:{path}")
        stored = self.path / ".git" / "objects" / digest[:2] / digest[2:]
        stored.chmod(0o644)
        stored.write_bytes(stored.read_bytes()[:-4] + b"XXXX")

    @property
    def local(self):
        return f'kind = "git"\nurl = "{self.path}"\n'

    @property
    def remote(self):
        return f'kind = "git"\nurl = "{self.path.as_uri()}"\n'
