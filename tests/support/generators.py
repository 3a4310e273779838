"""Small documentation sites, built with the real generators. Each has a term in four places that are easy to miss."""

import functools
import json
import os
import re
import shutil
import subprocess
import sys
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.support.project import write_files

TERMS = {"tab": "quokka", "collapsed": "axolotl", "older": "pangolin", "unlisted": "narwhal"}
PYTHON_PACKAGES = ("mkdocs-material>=9,<10", "sphinx>=8", "sphinx-design", "sphinx-sitemap")
NODE_PACKAGES = (
    "@docusaurus/core@3",
    "@docusaurus/preset-classic@3",
    "react@19",
    "react-dom@19",
    "vitepress@1",
    "docsify@4",
    "docsify-tabs@1",
)
QUIET = {"DO_NOT_TRACK": "1", "NO_UPDATE_NOTIFIER": "1", "SCARF_ANALYTICS": "false", "CI": "true"}
OLD = "# Old\n\nThe memory had a pangolin.\n"
EXTRA = "# Extra\n\nThe memory has a narwhal.\n"
DETAILS = "<details>\n<summary>More</summary>\n\nAn axolotl.\n\n</details>\n"


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, env={**os.environ, **QUIET}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def install(folder, *packages, python=sys.executable):
    """Into an environment of their own, whose programs are returned."""
    uv = (sys.executable, "-m", "uv", "-q")
    run(folder, *uv, "venv", "--allow-existing", "--python", python, "python")
    run(folder, *uv, "pip", "install", "--python", "python/bin/python", *packages)
    return folder / "python/bin"


def install_generators(folder):
    install(folder, *PYTHON_PACKAGES)
    write_files(folder, {"package.json": "{}"})
    run(folder, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", *NODE_PACKAGES)
    return folder


def mkdocs(tools, folder, url):
    settings = f"site_name: Shelf\nsite_url: {url}/\ntheme: {{name: material, font: false}}\nmarkdown_extensions:\n"
    settings += "- pymdownx.details\n- pymdownx.superfences\n- pymdownx.tabbed: {alternate_style: true}\n"
    index = (
        '# The memory\n\n[Old](/v1/)\n\n=== "One"\n    Plain.\n=== "Two"\n    A quokka.\n\n??? note\n    An axolotl.\n'
    )
    write_files(
        folder, {"mkdocs.yml": settings, "docs/index.md": index, "docs/extra.md": EXTRA, "docs/bare.md": "# Bare"}
    )
    write_files(folder, {"old/mkdocs.yml": settings.replace(f"{url}/", f"{url}/v1/"), "old/docs/index.md": OLD})
    run(folder, tools / "python/bin/mkdocs", "build", "-d", folder / "out")
    run(folder / "old", tools / "python/bin/mkdocs", "build", "-d", folder / "out/v1")


def sphinx(tools, folder, url):
    settings = (
        f"extensions = ['sphinx_design', 'sphinx_sitemap']\nhtml_baseurl = '{url}/'\nsitemap_url_scheme = '{{link}}'"
    )
    index = "The memory\n==========\n\n`Old </v1/>`_\n\n.. toctree::\n\n   extra\n\n"
    index += ".. dropdown:: More\n\n   An axolotl.\n\n"
    index += ".. tab-set::\n\n   .. tab-item:: One\n\n      Plain.\n\n   .. tab-item:: Two\n\n      A quokka.\n"
    write_files(
        folder, {"new/conf.py": settings, "new/index.rst": index, "new/extra.rst": "Extra\n=====\n\nA narwhal."}
    )
    write_files(folder, {"old/conf.py": "", "old/index.rst": "Old\n===\n\nA pangolin."})
    run(folder, tools / "python/bin/sphinx-build", "new", "out")
    run(folder, tools / "python/bin/sphinx-build", "old", "out/v1")


def docusaurus(tools, folder, url):
    preset = {"docs": {"routeBasePath": "/"}, "blog": False, "sitemap": {"ignorePatterns": ["/v1/**"]}}
    navbar = {"title": "Shelf", "items": [{"type": "docsVersionDropdown"}]}
    settings = {"title": "Shelf", "url": url, "baseUrl": "/", "trailingSlash": True, "presets": [["classic", preset]]}
    index = "import Tabs from '@theme/Tabs';\nimport TabItem from '@theme/TabItem';\n\n# The memory\n\n" + DETAILS
    index += '\n<Tabs>\n<TabItem value="One">Plain.</TabItem>\n<TabItem value="Two">A quokka.</TabItem>\n</Tabs>\n'
    lazy = index.replace("<Tabs>", "<Tabs lazy>").replace("quokka", "tapir").replace("axolotl", "egg")
    files = {
        "docs/index.mdx": index,
        "docs/extra.md": EXTRA,
        "docs/lazy.mdx": lazy,
        "versioned_docs/version-v1/index.md": OLD,
    }
    preset["docs"] |= {"lastVersion": "current"}
    configuration = "module.exports = " + json.dumps({**settings, "themeConfig": {"navbar": navbar}})
    write_files(
        folder, {**files, "versions.json": '["v1"]', "package.json": "{}", "docusaurus.config.js": configuration}
    )
    run(folder, tools / "node_modules/.bin/docusaurus", "build", "--no-minify", "--out-dir", "out")


def vitepress(tools, folder, url):
    sidebar = [{"text": "Extra", "link": "/extra"}, {"text": "Old", "link": "/v1/"}]
    settings = {"outDir": "out", "sitemap": {"hostname": url}, "themeConfig": {"sidebar": sidebar}}
    index = "# The memory\n\n::: code-group\n```sh [One]\nplain\n```\n```sh [Two]\nquokka\n```\n:::\n\n"
    index += "::: details More\nAn axolotl.\n:::\n"
    files = {"index.md": index, "extra.md": EXTRA, "v1/index.md": OLD}
    write_files(folder, {**files, ".vitepress/config.mjs": f"export default {json.dumps(settings)}"})
    run(folder, tools / "node_modules/.bin/vitepress", "build")


def docsify(tools, folder, url):
    shell = "<!doctype html><meta charset=utf-8><div id=app></div><script>$docsify = {loadSidebar: true}</script>"
    shell += "<script src=docsify.min.js></script><script src=docsify-tabs.min.js></script>"
    index = "# The memory\n\n<!-- tabs:start -->\n\n#### **One**\n\nPlain.\n\n"
    index += "#### **Two**\n\nA quokka.\n\n<!-- tabs:end -->\n\n"
    files = {"index.html": shell, "README.md": index + DETAILS, "extra.md": EXTRA, "v1/README.md": OLD}
    write_files(folder / "out", {**files, "_sidebar.md": "- [Extra](/extra.md)\n- [Old](/v1/)\n"})
    for script in ("docsify/lib/docsify.min.js", "docsify-tabs/dist/docsify-tabs.min.js"):
        shutil.copy(tools / "node_modules" / script, folder / "out")


def unlist(folder):
    """Takes a page, and the older version, out of the sitemap that the generator wrote."""
    for file in folder.glob("out/sitemap.xml"):
        entries = re.findall(r"<url>.*?</url>", text := file.read_text(), re.S)
        assert any("/extra" in entry for entry in entries)
        for entry in filter(re.compile("/extra|/v1").search, entries):
            text = text.replace(entry, "")
        file.write_text(text)


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


def file_server(folder):
    return ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Files, directory=folder))
