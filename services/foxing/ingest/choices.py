"""What the user chooses where an input offers more than one thing to read."""

from dataclasses import dataclass

from foxing.errors import WrongCall


@dataclass(frozen=True)
class Choices:
    #: True reads every scan, and scores it against its existing OCR. False keeps that OCR. None
    #: keeps it in packages and PDFs, but reads a loose scan: what lies beside one may be anything.
    reread: bool | None = None
    #: A METS newspaper gives an item an article, not an item a page.
    articles: bool = False
    #: The only METS file groups to use, by their USE.
    file_groups: tuple[str, ...] = ()
    #: Existing OCR is kept unless its estimated CER is above this, and its scan then reads better.
    reread_above: float | None = None

    def __post_init__(self) -> None:
        if self.reread and self.articles:
            raise WrongCall("--articles are cut from the existing OCR, which --reread replaces.")
        if self.reread_above is None:
            return
        if not 0 <= self.reread_above <= 1:
            raise WrongCall("--reread-above is a fraction, such as 0.05 for 5% of characters.")
        if self.reread or self.articles:
            other = "--reread" if self.reread else "--articles"
            raise WrongCall(f"--reread-above chooses among whole pages, so it excludes {other}.")
        # It needs the OCR that lies beside a loose scan.
        object.__setattr__(self, "reread", False)
