"""A pair table as a directed graph in GraphML."""

from html import escape
from pathlib import Path

from lexrel.errors import printable
from lexrel.pairs.table import PairTable
from lexrel.report.exports import links_of

_OPENING = """\
<?xml version="1.0" encoding="utf-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="relation" for="edge" attr.name="relation" attr.type="string"/>
  <key id="score" for="edge" attr.name="score" attr.type="double"/>
  <graph edgedefault="directed">
"""
_CLOSING = "  </graph>\n</graphml>\n"


def write_graphml(table: PairTable, path: Path) -> None:
    links = links_of(table)
    words = {word: _text(word) for word in dict.fromkeys(w for link in links for w in link[:2])}
    relations = {name: _text(name) for name in {link.relation for link in links}}
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(_OPENING)
        for word in dict.fromkeys(words.values()):
            file.write(f'    <node id="{word}"><data key="label">{word}</data></node>\n')
        for number, (head, tail, relation, score) in enumerate(links):
            scored = "" if score is None else f'<data key="score">{score}</data>'
            file.write(
                f'    <edge id="e{number}" source="{words[head]}" target="{words[tail]}">'
                f'<data key="relation">{relations[relation]}</data>{scored}</edge>\n'
            )
        file.write(_CLOSING)


def _text(text: str) -> str:
    """XML has no way to write most control characters, or these two."""
    return escape(printable(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd"))
