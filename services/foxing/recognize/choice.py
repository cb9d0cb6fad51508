"""What `--engine auto` picks."""

from pathlib import PurePath

from foxing.runtime.plugins import plugin_class

AUTO = "auto"
_ENGINE_BY_MODEL_SUFFIX = {
    ".mlmodel": "kraken",
    ".safetensors": "kraken",
    ".traineddata": "tesseract",
}


def choose_engine(name: str, language: str = "", model: str | None = None) -> str:
    if name != AUTO:
        return name
    if model:
        return _ENGINE_BY_MODEL_SUFFIX.get(PurePath(model).suffix.lower(), "default")
    if not language or plugin_class("engine", "default").reads(language):
        return "default"
    return "tesseract"


def check_language(engine: str, language: str) -> None:
    """An engine that can tell refuses a language before the run, and not page by page."""
    if check := getattr(plugin_class("engine", engine), "check_language", None):
        check(language)
