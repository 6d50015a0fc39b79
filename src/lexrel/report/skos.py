"""A pair table as a SKOS concept scheme that meets the integrity conditions."""

from collections import defaultdict
from pathlib import Path
from urllib.parse import quote

from rdflib import RDF, SKOS, Graph, Literal, URIRef

from lexrel.pairs.links import Hierarchy
from lexrel.pairs.table import PairTable
from lexrel.progress import note
from lexrel.report.exports import Link, links_of

_SCHEME = "urn:lexrel:thesaurus"


def write_skos(table: PairTable, path: Path, language: str | None = None) -> None:
    links = links_of(table)
    groups = _concepts(links)
    nodes = {
        term: URIRef(f"{_SCHEME}:{quote(group[0], safe='')}") for term, group in groups.items()
    }
    graph, scheme = Graph(), URIRef(_SCHEME)
    graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    for term, group in groups.items():
        graph.add((nodes[term], RDF.type, SKOS.Concept))
        graph.add((nodes[term], SKOS.inScheme, scheme))
        role = SKOS.prefLabel if term == group[0] else SKOS.altLabel
        graph.add((nodes[term], role, Literal(term, language)))

    hierarchy, dropped = Hierarchy[URIRef](), 0
    for link in sorted(links, key=lambda link: link.kind not in ("hypernym", "hyponym")):
        head, tail = (nodes[term] for term in link.terms[:: -1 if link.kind == "hyponym" else 1])
        if link.kind in ("hypernym", "hyponym"):
            if hierarchy.add(head, tail):
                graph.add((head, SKOS.broader, tail))
                graph.add((tail, SKOS.narrower, head))
            else:
                dropped += 1
        elif link.kind != "synonym" and (
            hierarchy.reaches(head, tail) or hierarchy.reaches(tail, head)
        ):
            dropped += 1
        elif head != tail:
            role = SKOS.closeMatch if link.kind == "synonym" else SKOS.related
            graph.add((head, role, tail))
            graph.add((tail, role, head))
    if dropped:
        note(
            f"{dropped:,} rows are left out, since SKOS would have a cycle or a clash with broader."
        )
    graph.serialize(path, format="turtle", encoding="utf-8")


def _concepts(links: list[Link]) -> dict[str, list[str]]:
    """Terms are one concept only if every two of them are synonyms, so groups do not chain."""
    groups = {term: [term] for link in links for term in link.terms}
    synonyms = [link.terms for link in links if link.kind == "synonym"]
    partners = defaultdict(set)
    for head, tail in synonyms:
        partners[head].add(tail)
        partners[tail].add(head)
    for head, tail in synonyms:
        group, other = groups[head], groups[tail]
        if group is not other and all(partners[term].issuperset(other) for term in group):
            group += other
            groups |= dict.fromkeys(other, group)
    return groups
