"""`lexrel vectors`"""

from typing import Any

import click

from lexrel import files
from lexrel.cli import options
from lexrel.errors import printable


@click.group()
def vectors() -> None:
    """Inspect, convert, train and list word vectors, and manage their cache."""


@vectors.command()
@click.argument("source", required=False)
def info(source: str | None) -> None:
    """Show a source's format, size and order, and anything odd about it."""
    from lexrel.vectors.vectors import load

    for name, value in load(source).info().items():
        click.echo(
            printable(f"{name}: {value:,}" if isinstance(value, int) else f"{name}: {value}")
        )


@vectors.command()
@click.argument("source")
@click.option("-o", "--output", required=True, metavar="FILE", help=".txt, .vec, .bin or .lexrel")
@click.option(
    "--words", metavar="N|FILE", callback=options.number_or_text, help="Only these words."
)
def convert(source: str, output: str, words: int | str | None) -> None:
    """Write vectors as word2vec text, word2vec binary, or lexrel's mapped format."""
    from lexrel.vectors.converting import check_extension
    from lexrel.vectors.vectors import load

    check_extension(output)
    files.check_output(output, [source])
    some = words not in (None, "all")
    load(source, words if some else "all").save(output, searched_only=some)
    click.echo(f"Wrote {output}.", err=True)


@vectors.command()
@click.argument("text", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="FILE", help=".txt, .vec, .bin or .lexrel")
@click.option(
    "--method",
    type=click.Choice(["word2vec", "fasttext", "relpair"]),
    default="word2vec",
    show_default=True,
    help="relpair gives vectors of pairs.",
)
@click.option("--dimensions", type=int, help="[default: 300, or fewer for a small corpus]")
@click.option("--epochs", type=int, help="[default: 5, and up to 30 for a small corpus]")
@click.option("--window", default=5, show_default=True)
@click.option("--min-count", default=5, show_default=True, help="Leave out rarer words.")
@click.option("--phrases", is_flag=True, help="Join words that belong together: North_Korea.")
@options.reading
@options.seed
def train(text: tuple[str, ...], output: str, reading: dict[str, Any], **settings: Any) -> None:
    """Train skip-gram vectors on text files, folders or globs.

    Only --workers 1 repeats exactly.
    """
    from lexrel.api.train_vectors import train_vectors
    from lexrel.corpus.corpus import Corpus
    from lexrel.vectors.converting import check_extension

    check_extension(output)
    files.check_output(output, text)
    train_vectors(Corpus(text, **reading), **settings).save(output)
    click.echo(f"Wrote {output}.", err=True)


@vectors.command("list")
def list_names() -> None:
    """List the short names that --vectors takes."""
    from lexrel.vectors.well_known import SHORT_NAMES

    for name, known in SHORT_NAMES.items():
        click.echo(
            f"{name:14} {known.about}\n{'':14} {known.repository}/{known.filename} (untried)"
        )


@vectors.command("cache")
@click.option("--clear", is_flag=True, help="Remove every entry. Each is built again when needed.")
def show_cache(clear: bool) -> None:
    """List the vectors, graphs, corpora and models that are kept on disk."""
    from lexrel import cache

    with files.explained(cache.root()):
        entries = cache.entries()
    if clear:
        cache.clear()
    for kind, name, size in [] if clear else entries:
        click.echo(f"{size / 1e6:10,.1f} MB  {kind:12}  {printable(name)}")
    total = f"{sum(size for *_, size in entries) / 1e6:,.1f} MB"
    click.echo(f"Removed {total} from {cache.root()}." if clear else f"{total} in {cache.root()}")
