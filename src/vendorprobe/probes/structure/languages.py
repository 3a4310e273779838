"""The languages that ast-grep parses, and their files."""

_SUFFIXES = {
    "bash": "sh bash zsh",
    "c": "c h",
    "cpp": "cc cpp cxx c++ cu h hh hpp hxx",
    "csharp": "cs",
    "css": "css",
    "dart": "dart",
    "elixir": "ex exs",
    "go": "go",
    "haskell": "hs",
    "hcl": "hcl tf tfvars",
    "html": "html htm xhtml",
    "java": "java",
    "javascript": "js jsx mjs cjs",
    "json": "json",
    "kotlin": "kt kts",
    "lua": "lua",
    "markdown": "md markdown",
    "nix": "nix",
    "php": "php",
    "python": "py pyi pyw",
    "ruby": "rb gemspec rake",
    "rust": "rs",
    "scala": "scala sc sbt",
    "solidity": "sol",
    "swift": "swift",
    "tsx": "tsx",
    "typescript": "ts mts cts",
    "yaml": "yaml yml",
    "zig": "zig",
}
SUFFIXES = {language: tuple(f".{suffix}" for suffix in each.split()) for language, each in _SUFFIXES.items()}
_HOSTS = {"javascript": (".vue", ".svelte"), "typescript": (".vue", ".svelte"), "python": (".ipynb",)}
ALIASES = {"py": "python", "ts": "typescript", "js": "javascript", "rs": "rust", "c++": "cpp", "c#": "csharp"}


def grammars(language: str) -> tuple[str, ...]:
    """A claim about TypeScript that left .tsx files out would give a false zero."""
    return ("typescript", "tsx") if language == "typescript" else (language,)


def endings(grammar: str) -> tuple[str, ...]:
    """Of its own files, and of those that have its code inside them."""
    return (*SUFFIXES[grammar], *_HOSTS.get(grammar, ()))
