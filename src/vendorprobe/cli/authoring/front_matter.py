"""The strings at the head of a Markdown article, such as its title. The marks that delimit them open no quotation."""

import tomllib
from collections.abc import Iterator

from vendorprobe.cli.authoring.quotations import Paragraph
from vendorprobe.probes.text import dialects


def split(content: str) -> tuple[list[Paragraph], str]:
    """The strings, and the article with blank lines in their place. A head that does not parse is taken for prose."""
    import yaml

    if (head := dialects.FRONT_MATTER.match(content)) is None:
        return [], content
    try:
        if head[1] == "+++":
            strings = [Paragraph(string) for string in _strings(tomllib.loads(head[2]))]
        else:
            scalars = (token for token in yaml.scan(head[2]) if isinstance(token, yaml.ScalarToken))
            strings = [Paragraph(token.value, token.start_mark.line + 2) for token in scalars]
    except (yaml.YAMLError, ValueError, RecursionError):
        return [], content
    return strings, dialects.without_front_matter(content, head)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
