"""The command line: arguments in, a call of the API, a view out."""

import logging
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import click

from lexrel.cli import startup
from lexrel.cli.classify import classify
from lexrel.cli.cluster import cluster
from lexrel.cli.compare import compare
from lexrel.cli.discover import discover
from lexrel.cli.evaluate import evaluate
from lexrel.cli.expand import expand
from lexrel.cli.export import export
from lexrel.cli.reproduce import reproduce
from lexrel.cli.thesaurus import thesaurus
from lexrel.cli.train import train
from lexrel.cli.vectors import vectors
from lexrel.errors import LexrelError, printable

_INTERRUPTED = 130
_HELP = ["-h", "--help"]


def _hear_lost_interrupt(report: Callable[[Any], object], fault: Any) -> None:
    """Python drops a Ctrl-C that lands in a finaliser, as happens while it imports."""
    if isinstance(fault.exc_value, KeyboardInterrupt):
        click.echo("Stopped.", err=True)
        os._exit(_INTERRUPTED)
    report(fault)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        logger, handler = logging.getLogger("lexrel"), logging.StreamHandler()
        level, hook = logger.level, sys.unraisablehook
        sys.unraisablehook = partial(_hear_lost_interrupt, hook)
        logger.addHandler(handler)
        logger.setLevel(logging.INFO if handler.stream.isatty() else logging.WARNING)
        try:
            return super().invoke(ctx)
        except LexrelError as error:
            raise click.ClickException(printable(str(error))) from error
        except MemoryError as error:
            raise click.ClickException("Out of memory. Use fewer words or pairs.") from error
        except KeyboardInterrupt:
            click.echo("Stopped.", err=True)
            ctx.exit(_INTERRUPTED)
        finally:
            logger.removeHandler(handler)
            logger.setLevel(level)
            sys.unraisablehook = hook

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_Commands,
    commands=[
        discover,
        expand,
        compare,
        cluster,
        train,
        classify,
        evaluate,
        thesaurus,
        export,
        vectors,
        reproduce,
    ],
    context_settings={"help_option_names": _HELP, "max_content_width": 100},
)
@click.version_option(package_name="lexrel")
@click.pass_obj
def main(shorten_startup: bool) -> None:
    """Find the relations between words that word embeddings hold.

    Every command reads and writes one table: head, tail, relation, score.
    """
    if shorten_startup:
        startup.shorten()


def run() -> None:
    """The command as a process of its own."""
    main(prog_name="lexrel", obj={*_HELP}.isdisjoint(sys.argv))
