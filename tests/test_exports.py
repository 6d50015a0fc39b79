import os
import subprocess
from itertools import combinations
from pathlib import Path

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import RDF, SKOS, Graph

import lexrel
from lexrel.pairs.links import REVERSES

AWKWARD = ["a,b", "x=>y", "=", "#tag", "c#", "back\\", "\\,z", "ice cream", "北京", "a =", "> b"]
JARS = [
    str(jar)
    for name in ("core", "analyzers-common")
    for jar in Path("/usr/share/java").glob(f"lucene-{name}-8.*.jar")
]


@pytest.mark.skipif(len(JARS) < 2, reason="needs Debian's liblucene8-java and a JDK")
def test_lucene_reads_the_intended_terms(tmp_path, caplog):
    pairs = [*combinations(AWKWARD, 2), ("New_York", "big\r\napple")]
    lexrel.export([(*pair, "synonym") for pair in pairs], tmp_path / "synonyms.txt")
    program = Path(__file__).with_name("ReadSynonyms.java")
    line = [
        "java",
        "-Dfile.encoding=UTF-8",
        "-Dstdout.encoding=UTF-8",
        "-cp",
        os.pathsep.join(JARS),
    ]
    read = subprocess.check_output([*line, program, tmp_path / "synonyms.txt"], encoding="utf-8")
    groups = [[term for term in AWKWARD if term != "="], ["New York", "big apple"]]
    assert set(read.splitlines()) == {f"{a}\t{b}" for terms in groups for a in terms for b in terms}
    assert "no letter or digit" in caplog.text


def test_synonyms_do_not_chain_and_rejected_rows_stay_out(run, tmp_path):
    (tmp_path / "pairs.csv").write_text(
        "head,tail,relation,score,review\na,b,SYN,0.5,\nb,c,SYN,0.9,\na,z,ANT,1,\n"
        "a,d,SYN,1,Reject.\nd,a,SYN,1,\n"
    )
    run("export", tmp_path / "pairs.csv", "-o", tmp_path / "synonyms.txt")
    assert (tmp_path / "synonyms.txt").read_text() == "a => a, b\nb => b, c, a\nc => c, b\n"


def test_other_relations_are_synonyms_only_when_renamed(run, tmp_path):
    (tmp_path / "pairs.tsv").write_text("color\tcolour\tspelling\nhot\tcold\topposite\n")
    line = ("export", tmp_path / "pairs.tsv", "-o", tmp_path / "synonyms.txt")
    assert "--as NAME=synonym" in run(*line, fails=True).stderr
    run(*line, "--as", "spelling=synonym")
    assert (tmp_path / "synonyms.txt").read_text().split("\n")[0] == "color => color, colour"
    source = tmp_path / "synonyms.txt"
    assert "never overwritten" in run("export", source, "-o", source, fails=True).stderr


TERMS = st.sampled_from(["a", "A", "b c", "b_c", "d", 'e"<>', "f/#", "北京"])


@given(st.lists(st.tuples(TERMS, TERMS, st.sampled_from([*REVERSES, "other"])), max_size=25))
def test_skos_meets_the_integrity_conditions(tmp_path, rows):
    lexrel.export(rows, tmp_path / "a.ttl", language="en")
    graph = Graph().parse(tmp_path / "a.ttl")
    concepts = set(graph.subjects(RDF.type, SKOS.Concept))
    assert concepts.isdisjoint(graph.subjects(RDF.type, SKOS.ConceptScheme))  # S9
    labels = set()
    for concept in concepts:
        (preferred,) = graph.objects(concept, SKOS.prefLabel)  # S14
        assert preferred not in set(graph.objects(concept, SKOS.altLabel))  # S13
        labels |= {str(preferred), *map(str, graph.objects(concept, SKOS.altLabel))}
    assert labels == {w.replace("_", " ") for row in rows if row[2] != "unrelated" for w in row[:2]}
    broader = networkx.DiGraph(list(graph.subject_objects(SKOS.broader)))
    assert set(broader.reverse().edges) == set(graph.subject_objects(SKOS.narrower))  # S25
    assert networkx.is_directed_acyclic_graph(broader)
    related = set(graph.subject_objects(SKOS.related))
    assert related == {(b, a) for a, b in related}  # S23
    assert related.isdisjoint(networkx.transitive_closure(broader).edges)  # S27


def test_skos_says_what_the_table_says(tmp_path):
    rows = [("dog", "hound", "synonym", 0.9), ("hound", "cad", "synonym", 0.4)]
    rows += [("dog", "animal", "hyponym", 0.3), ("hound", "animal", "hypernym", 0.8)]
    lexrel.export(rows, tmp_path / "a.ttl")
    graph = Graph().parse(tmp_path / "a.ttl")

    def named(role):
        return {
            tuple(str(graph.value(x, SKOS.prefLabel) or x) for x in link)
            for link in graph.subject_objects(role)
        }

    assert named(SKOS.altLabel) == {("dog", "hound")}
    assert named(SKOS.broader) == {("dog", "animal")}
    assert named(SKOS.closeMatch) == {("dog", "cad"), ("cad", "dog")}


def test_graphml_reads_back(tmp_path):
    rows = [("<a>", "b&c", "is", 0.5), ("<a>", "b&c", "has", None), ("北京", "\x01", "is", 1.0)]
    lexrel.export(rows, tmp_path / "a.graphml")
    edges = networkx.read_graphml(tmp_path / "a.graphml").edges(data=True)
    assert {(a, b, x["relation"], x.get("score")) for a, b, x in edges} == {
        *rows[:2],
        ("北京", "\\x01", "is", 1),
    }


TERMS = st.text("ab <>&\"';]#é北😀", min_size=1).filter(lambda term: term == term.strip())


@given(st.lists(st.tuples(TERMS, TERMS, TERMS, st.floats(-1e30, 1e30)), min_size=1))
def test_any_graph_reads_back(tmp_path, rows):
    lexrel.export(rows, tmp_path / "a.graphml")
    graph = networkx.read_graphml(tmp_path / "a.graphml", force_multigraph=True)
    edges = [(a, b, x["relation"], x["score"]) for a, b, x in graph.edges(data=True)]
    assert sorted(edges) == sorted(rows)
    assert all(word == label for word, label in graph.nodes(data="label"))


def test_a_thesaurus_without_synonyms_says_what_to_try(tmp_path):
    with pytest.raises(lexrel.LexrelError, match="lower --threshold"):
        lexrel.export([("hot", "cold", "antonym")], tmp_path / "synonyms.txt")
