"""Draw a run as HTML: its data, packed, and the scripts that draw it.

The data goes in as base64 and the scripts only ever set text, so users' text stays text.
"""

import base64
import json
import zlib
from functools import cache
from html import escape
from importlib.resources import files
from string import Template

from ...common.collector import lazy_collector
from ..cost import Cost
from ..notes import RunNote
from .contents import versions

_LARGEST_PAGE = 995_000
_STYLES = ["base", "summary", "controls", "chips", "flow", "charts", "narrow"]
_SCRIPTS = [
    *["elements", "data", "summary", "steps", "flow", "map_tasks", "reduce_tasks", "arrows"],
    *["lookup", "chart", "timeline", "view", "start"],
]


def document(recording: RunNote, cost: Cost, picture: str) -> str:
    """Give a whole page."""
    body = fragment(recording, cost, picture)
    return Template(_read("document.html")).substitute(name=escape(recording.name), body=body)


@lazy_collector()
def fragment(recording: RunNote, cost: Cost, picture: str) -> str:
    """Give the part that a notebook shows. Until its script runs, that is the text picture."""
    template = Template(_read("fragment.html"))
    for contents in versions(recording, cost):
        text = json.dumps(contents, ensure_ascii=False, separators=(",", ":"))
        packed = base64.b64encode(zlib.compress(text.encode())).decode()
        html = template.substitute(run=packed, picture=escape(picture), script=_script())
        if len(html.encode()) <= _LARGEST_PAGE:
            break
    return html


@cache
def _script() -> str:
    styles = "".join(_read(f"styles/{name}.css") for name in _STYLES)
    scripts = "".join(_read(f"scripts/{name}.js") for name in _SCRIPTS)
    return f"const STYLES = {json.dumps(_unindented(styles))};\n{_unindented(scripts)}"


def _unindented(source: str) -> str:
    return "\n".join(line.strip() for line in source.splitlines() if line)


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
