"""The `nlwidgets` command. Each subcommand imports what it needs, so that `--help` is instant."""

import io
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import click

from ..base.errors import InputError
from . import links
from .copies import lessons as course

_FOLDER = click.Path(file_okay=False, path_type=Path)
_source = click.option(
    "--source",
    type=click.Path(exists=True, path_type=Path),
    default=course.lesson_folder,
    help="A solved notebook, or a folder of them, in place of the course's.",
)
_solutions = click.option("--solutions", is_flag=True, help="Keep the solutions in.")


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        # A name that the console's encoding lacks is spelt with escapes, and stops nothing.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        return super().main(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, "mark"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name == "mark":
            from .marking.command import mark

            return mark
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands)
@click.version_option(package_name="nlwidgets")
def main() -> None:
    """Widgets and a course for learning non-linear regression."""


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[DIR] [JUPYTER OPTIONS]")
def lab(arguments: tuple[str, ...]) -> None:
    """Write your copy of the course and open it in JupyterLab.

    DIR is nlwidgets-course unless given. Options such as --no-browser or --port=9000 go to JupyterLab.
    """
    has_folder = bool(arguments) and not arguments[0].startswith("-")
    folder = Path(arguments[0] if has_folder else "nlwidgets-course").resolve()
    for line in course.write_lessons(course.lesson_folder(), folder):
        click.echo(line)
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{course.FIRST_LESSON}"]
    command += [f"--ServerApp.root_dir={folder}", *arguments[has_folder:]]
    settings = str(Path(__file__).with_name("lab_settings"))  # No news prompt, in this session alone.
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, [os.environ.get("JUPYTER_CONFIG_PATH"), settings]))
    if os.name == "nt":  # Windows cannot replace a running process.
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)


@main.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
@_solutions
@_source
def lessons(folder: Path, solutions: bool, source: Path) -> None:
    """Write student copies to DIR, never over an existing file."""
    for line in course.write_lessons(source, folder, solutions):
        click.echo(line)


@main.command()
def data() -> None:
    """Download the case studies' two data sets, if need be."""
    from ..datasets.downloaded import COLOMBIA, HEART_FAILURE, DataUnavailable

    failures = []
    for source in (HEART_FAILURE, COLOMBIA):
        try:
            click.echo(f"ready   {source.fetch()}")
        except DataUnavailable as error:
            failures.append(str(error))
    if failures:
        raise InputError("\n".join(failures))


@main.command()
@click.argument("path", metavar="FILE.ipynb", type=click.Path(dir_okay=False, path_type=Path))
def template(path: Path) -> None:
    """Start a lesson of your own from the template."""
    path = path if path.suffix == ".ipynb" else path.with_name(f"{path.name}.ipynb")
    if path.exists():
        raise InputError(f"{path} exists already. Choose another name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(course.template_for(path))
    click.echo(f"wrote   {path}")


@main.command()
@click.argument("repository")
@click.option("--tag", required=True, help="The tag, branch or commit to open. A tag keeps Binder's build.")
@click.option("--lesson", default="0", show_default=True, help="A lesson's number, or a notebook's file name.")
@click.option("--folder", default=links.STUDENT_FOLDER, show_default=True, help="Where the student copies are.")
@click.option("--hub", help="A JupyterHub's address, for an nbgitpuller link too.")
@click.option("--branch", help="The branch that nbgitpuller follows, if not the repository's default.")
def link(repository: str, tag: str, lesson: str, folder: str, hub: str | None, branch: str | None) -> None:
    """Print the Binder link and badge for a lesson in REPOSITORY."""
    if not tag.strip():
        raise InputError("--tag is empty. Give the tag that you pushed, such as week-1.")
    address, path = links.repository_address(repository), links.lesson_path(lesson, folder)
    binder = links.binder_link(address, tag.strip(), path)
    lines = [f"Binder: {binder}", f"Badge:  {links.badge(binder)}"]
    if hub:
        lines.append(f"Hub:    {links.hub_link(links.web_address('The hub', hub), address, branch, path)}")
    click.echo("\n".join(lines))


@main.command()
@click.argument("folder", metavar="[DIR]", type=_FOLDER, default="handouts")
@_solutions
@_source
def export(folder: Path, solutions: bool, source: Path) -> None:
    """Write the lessons as web pages that need no network.

    DIR is handouts unless given.
    """
    from .handouts.export import export_lessons

    for line in export_lessons(source, folder, solutions):
        click.echo(line)
