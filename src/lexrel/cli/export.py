"""`lexrel export`"""

from typing import Any

import click

from lexrel.cli import options
from lexrel.cli.output import check


@click.command()
@click.argument("table", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="FILE",
    help=".txt for Solr and Elasticsearch, .ttl for SKOS, .graphml, .html, a figure or a table.",
)
@options.rename
@click.option("--language", metavar="TAG", help="The language of the labels in SKOS, such as en.")
@options.plot
@options.vectors
def export(table: tuple[str, ...], output: str, **settings: Any) -> None:
    """Write any pair table in another format, without its rejected rows."""
    from lexrel.api.export import export
    from lexrel.pairs.reading import read_arguments

    check(output, *table, exports=True)
    export(read_arguments(table), output, plot=options.chosen_plot(), **settings)
    click.echo(f"Wrote {output}.", err=True)
