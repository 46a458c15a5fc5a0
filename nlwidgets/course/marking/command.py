"""The options of `nlwidgets mark`. The work is imported late, so that `nlwidgets --help` stays instant."""

from pathlib import Path
from typing import Any

import click


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--source",
    type=click.Path(exists=True, path_type=Path),
    help="Your solved notebook, or a folder of them, in place of the course's.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="marks",
    show_default=True,
    help="The folder for the sheets and pages.",
)
@click.option(
    "--roster",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The class list: an export from Canvas or Moodle, or a plain one.",
)
@click.option("--assignment", metavar="TITLE", help="Its name in the gradebook. By default, that of the source.")
@click.option(
    "--match",
    "matches",
    nargs=2,
    multiple=True,
    metavar="FILE ID",
    help="Say whose an unmatched hand-in is. May be repeated.",
)
@click.option("--free-hints", is_flag=True, help="Let an answer count after a hint, up to the solution.")
@click.option(
    "--separator",
    type=click.Choice([",", ";"]),
    default=",",
    help="Use ';' where Excel writes decimal commas.",
)
def mark(**options: Any) -> None:
    """Mark the answers files in FOLDER, or in a zip file.

    The keys come from running the solved notebooks. Nothing that a student hands in is run.
    """
    from .run import Marking

    for line in Marking(**options).run():
        click.echo("".join(character if character.isprintable() else " " for character in line))
