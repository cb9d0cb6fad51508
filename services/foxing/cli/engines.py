from pathlib import Path
from typing import TYPE_CHECKING

import click

from foxing.cli import options

if TYPE_CHECKING:
    from foxing.api.engines import EngineOption


@click.group(invoke_without_command=True)
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """List the OCR engines, or check one."""
    if context.invoked_subcommand:
        return
    import msgspec

    from foxing.api.engines import list_engines

    engines = list_engines()
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(engines)))
        return
    for engine in engines:
        click.echo(f"{click.style(engine.name, bold=True)} ({engine.package}) {engine.description}")
        if engine.options:
            click.echo(f"    Options: {', '.join(map(_describe, engine.options))}")
        if engine.obstacle:
            click.echo(f"    Not available: {engine.obstacle}")


@command.command()
@click.argument("name")
@options.engine_settings
@click.option(
    "--page", type=options.FILE, help="A page of your own, in place of a drawn English one."
)
@click.option("--truth", type=options.FILE, help="That page's text.")
@click.option("--lang", default="en", show_default=True, metavar="CODE", help="Its language.")
@click.pass_context
def check(
    context: click.Context,
    name: str,
    model: str | None,
    device: str | None,
    engine_options: dict[str, str],
    page: Path | None,
    truth: Path | None,
    lang: str,
) -> None:
    """Check that an engine keeps the contract."""
    from foxing.api import engines
    from foxing.api.stages import given

    chosen = {**engine_options, **given(model=model, device=device)}
    failed = False
    for rule, fault in engines.check(name, chosen, lang=lang, page=page, truth=truth):
        click.echo(f"FAIL  {rule}: {fault}" if fault else f"ok    {rule}")
        failed |= fault is not None
    context.exit(int(failed))


def _describe(option: "EngineOption") -> str:
    if option.required:
        return f"{option.name} (required)"
    return option.name if option.default is None else f"{option.name}={option.default}"
