import signal
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from foxing.cli import options
from foxing.cli.cluster_options import KAFKA, STORES, with_settings
from foxing.cli.options import Command
from foxing.cli.terminal import print_table, visible
from foxing.runtime.settings import Settings

if TYPE_CHECKING:
    from foxing.report.study.results import Study


def _repeatable(flag: str, name: str, about: str, **more: Any) -> Callable[[Command], Command]:
    return click.option(flag, name, multiple=True, metavar="NAME", help=about, **more)


@click.command()
@click.argument("corpus", type=click.Path(path_type=Path))
@options.out
@options.lang
@click.option(
    "--truth", type=click.Path(path_type=Path), help="For real scans: a folder of references."
)
@options.tag_column
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Take about the first N tokens.")
@click.option(
    "--conditions",
    multiple=True,
    default=["hamdi"],
    show_default=True,
    metavar="LIST",
    help="hamdi, boros, names such as LEV-0,LEV-MIX, effects such as blur:0.8+skew:2, a sweep "
    "such as blur:0.5..1.5/5, or a .toml file.",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@_repeatable("--engine", "engines", "Give several to compare them.", default=["auto"])
@_repeatable("--extractor", "extractors", "default, or one from a plug-in. Give several.")
@_repeatable("--entity-model", "entity_models", "A model as for `run`. Give several.")
@options.kb
@options.events
@click.option(
    "--steps", metavar="NAME", help="entities, links or events.  [default: what the corpus has]"
)
@click.option("--types", default="", metavar="LIST", help="Count only these entity types.")
@options.profile
@click.option(
    "--loss",
    type=click.FloatRange(0, 100),
    default=5,
    show_default=True,
    metavar="POINTS",
    help="The loss of F1 that you can accept.",
)
@_repeatable("--font", "fonts", "A font file; later ones fill its gaps.  [default: Noto Sans]")
@click.option("--font-size", type=options.POSITIVE, default=12, show_default=True, metavar="POINTS")
@click.option("--page-width", type=options.POSITIVE, default=180, show_default=True, metavar="MM")
@click.option("--dpi", type=options.POSITIVE, default=144, show_default=True, metavar="N")
@click.option("--skip-unprintable", is_flag=True, help="Leave out characters that no font has.")
@click.option(
    "--images/--no-images", default=True, help="Write every damaged page.  [default: yes]"
)
@options.workers
@options.max_megapixels
@options.again
@click.option("--cluster", is_flag=True, help="Send the work to a cluster, and wait for it.")
@with_settings(*KAFKA, *STORES, "max_backlog", "outage_seconds")
def command(corpus: Path, out: Path, cluster: bool, settings: Settings, **job: Any) -> None:
    """Measure what damage costs each engine and extractor.

    CORPUS is annotated with entities or events, or is a folder of scans with ground truth. Its
    pages are damaged, read, aligned and tagged. Running again resumes.
    """
    from foxing.api.study import study
    from foxing.degrade.render.pages import Style

    style = Style(
        fonts=job.pop("fonts"),
        size=job.pop("font_size"),
        width=job.pop("page_width"),
        dpi=job.pop("dpi"),
        skip_unprintable=job.pop("skip_unprintable"),
    )
    job["types"] = job["types"].replace(",", " ").split()
    try:
        result = study(
            corpus, out, style=style, cluster=settings if cluster else None, progress=True, **job
        )
    except KeyboardInterrupt:
        click.echo("Stopped. The same command resumes.", err=True)
        raise SystemExit(128 + signal.SIGINT) from None
    _show(result)
    if result.failures:
        click.echo(f"{len(result.failures)} failed, and count in no figure.", err=True)
    click.echo(f"Report: {out / 'report.html'}", err=True)
    raise SystemExit(1 if result.failures else 0)


def _show(study: "Study") -> None:
    from foxing.report.study import tables

    verdicts = {(t.task, t.engine, t.extractor): t for t in study.tolerances}
    clean = {(row.task, row.extractor): row for row in study.clean}
    for (task, engine, extractor), rows in tables.series(study).items():
        click.echo(visible(f"{task.capitalize()}: engine {engine}, extractor {extractor}"))
        if tolerance := verdicts.get((task, engine, extractor)):
            click.echo(visible(tables.verdict(tolerance, study.loss)))
        print_table(*tables.noisy_scores([clean[task, extractor], *rows]))
