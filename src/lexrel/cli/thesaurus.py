"""`lexrel thesaurus`"""

from typing import Any

import click

from lexrel.cli import options
from lexrel.cli.output import check, deliver
from lexrel.cli.views import show_relations, show_thesaurus


@click.command()
@click.argument("heads", nargs=-1, metavar="[WORD|FILE]...")
@click.option("--top", default=10, show_default=True, help="The most pairs for one word.")
@click.option(
    "--threshold", type=float, help="The least probability.  [default: .25; .5 for --model]"
)
@click.option("--model", metavar="MODEL", help="In place of the ready English classifier.")
@click.option(
    "--rerank",
    is_flag=False,
    flag_value="",
    metavar="[MODEL]",
    help="Ask a transformer about the best pairs: MODEL, or one that is tuned on WordNet.",
)
@options.rename
@click.option("--reviewed", multiple=True, metavar="TABLE", help="Keep this table's decisions.")
@options.wordnet
@options.vectors
@options.corpus
@options.evidence
@options.words
@options.output
@options.seed
def thesaurus(
    heads: tuple[str, ...],
    rerank: str | None,
    reviewed: tuple[str, ...],
    output: str | None,
    seed: int,
    **settings: Any,
) -> None:
    """Find synonyms, antonyms, hypernyms and more, for some words or for all.

    -o also writes synonyms for a search engine (.txt), SKOS (.ttl) and .graphml.
    """
    from lexrel.api.thesaurus import thesaurus
    from lexrel.pairs.reading import read_arguments

    check(output, *heads, *reviewed, settings["vectors"], exports=True)
    result = thesaurus(
        options.words_of(heads),
        rerank=rerank or rerank is not None,
        reviewed=read_arguments((), reviewed),
        **settings,
    )
    deliver(result, output, show_thesaurus if heads else show_relations)
