"""Entities from any Hugging Face token classifier."""

from collections.abc import Iterator

from foxing.errors import WrongCall, needs_extra
from foxing.extract.extractor import Mention
from foxing.extract.tagging import TaggedWord, mentions_of, word_spans
from foxing.runtime import plugins

# Taggers learn on sentences, and attention costs the square of the length.
_WINDOW_TOKENS = 256
_OVERLAP_TOKENS = 48


class TransformerExtractor:
    class Options(plugins.Options, frozen=True):
        #: A name on the Hugging Face hub, or a folder. This one knows English.
        model: str = "dslim/bert-base-NER"

    def __init__(self, options: Options) -> None:
        with needs_extra("train", "A Hugging Face entity model"):
            import torch  # noqa: F401
            import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                options.model, add_prefix_space=True
            )
            self._network, loading = transformers.AutoModelForTokenClassification.from_pretrained(
                options.model, output_loading_info=True
            )
        except (OSError, ValueError) as error:
            reason = str(error).partition("\n")[0]
            raise WrongCall(
                f"The entity model '{options.model}' cannot be loaded: {reason}"
            ) from error
        if loading["missing_keys"]:  # They would be filled with random numbers.
            raise WrongCall(f"'{options.model}' is not a trained token classifier.")
        self._window = min(_WINDOW_TOKENS, self._tokenizer.model_max_length)
        self.version, self.model = f"transformers {transformers.__version__}", options.model

    def find(self, text: str, language: str) -> Iterator[Mention]:
        return mentions_of(self._tag(text))

    def _tag(self, text: str) -> Iterator[TaggedWord]:
        """Each word has the tag of its first piece, from the window where it has most context."""
        import torch

        spans = word_spans(text)
        if not spans:
            return
        windows = self._tokenizer(
            [text[start:end] for start, end in spans],
            is_split_into_words=True,
            truncation=True,
            max_length=self._window,
            stride=min(_OVERLAP_TOKENS, self._window // 4),
            return_overflowing_tokens=True,
        )
        tags = self._network.config.id2label
        best: dict[int, tuple[int, str, float]] = {}
        for number, ids in enumerate(windows["input_ids"]):
            with torch.inference_mode():
                chances, choices = self._network(torch.tensor([ids])).logits[0].softmax(-1).max(-1)
            owners = windows.word_ids(number)
            for at, (chance, choice) in enumerate(
                zip(chances.tolist(), choices.tolist(), strict=True)
            ):
                word, context = owners[at], min(at, len(ids) - at)
                is_first_piece = word is not None and (at == 0 or owners[at - 1] != word)
                if is_first_piece and (word not in best or context > best[word][0]):
                    best[word] = context, tags[choice], chance
        for word, (_, tag, chance) in sorted(best.items()):
            yield TaggedWord(*spans[word], tag, chance)
