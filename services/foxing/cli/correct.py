import json
from pathlib import Path
from typing import Any

import click

from foxing.cli import options


@click.command()
@click.argument("file", type=options.FILE_OR_FOLDER)
@options.lang
@options.corrector_settings
@click.option("--json", "as_json", is_flag=True, help="Print the original and each change too.")
def command(file: Path, as_json: bool, **job: Any) -> None:
    """Print a file's text with its OCR errors corrected.

    FILE is anything that `foxing text` reads. It is left as it is.
    """
    from foxing.api.correct import corrected_pages, joined
    from foxing.document.corrections import original_text

    pages = corrected_pages(file, **job)
    printed = joined(pages)
    if as_json:
        described = [
            {
                "text": (text := page.text),
                "original": original_text(page),
                "corrections": [
                    {
                        "start": each.start,
                        "end": each.end,
                        "original": each.original,
                        "corrected": text[each.start : each.end],
                        "confidence": round(each.confidence, 3) if each.confidence else None,
                    }
                    for each in page.corrections
                ],
            }
            for page in pages
        ]
        printed = json.dumps({"pages": described}, ensure_ascii=False)
    if printed:
        # As bytes, so that the result is UTF-8 whatever the locale.
        click.echo(printed.encode())
