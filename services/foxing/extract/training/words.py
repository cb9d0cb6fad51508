"""Where a tagger's word vectors come from: a pretrained encoder, or a table that it learns."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import regex
import tokenizers
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from foxing.errors import WrongCall
from foxing.extract.trained.pieces import Splitter, Vectors
from foxing.extract.trained.spelling import uncapitalized

_TABLE_SIZE = 100
_COMPOSED_SIZE = 256


class _Composer(nn.Module):
    """Lets each piece see its neighbours, for a twentieth of the cost of one encoder layer."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.narrow: nn.Module = nn.Sequential(nn.Dropout(0.15), nn.Linear(size, _COMPOSED_SIZE))
        self.neighbours = nn.Conv1d(_COMPOSED_SIZE, _COMPOSED_SIZE, 3, padding=1)

    def forward(self, vectors: Tensor, mask: Tensor | None) -> Tensor:
        narrow: Tensor = self.narrow(vectors)
        narrow = narrow if mask is None else narrow * mask[..., None]
        mixed: Tensor = self.neighbours(narrow.transpose(1, 2)).transpose(1, 2)
        return narrow + nn.functional.gelu(mixed)


class WordVectors(nn.Module):
    def __init__(
        self,
        splitter: Splitter,
        table: nn.Embedding,
        encoder: Any = None,
        packed: Vectors | None = None,
        composer: _Composer | None = None,
    ) -> None:
        super().__init__()
        self._packed = packed
        self.splitter, self.table, self.encoder = splitter, table, encoder
        self.composer = composer
        self.size: int = encoder.config.hidden_size if encoder else table.embedding_dim
        if composer:
            self.size = _COMPOSED_SIZE

    @property
    def frozen(self) -> bool:
        return not any(parameter.requires_grad for parameter in self.parameters())

    @torch.no_grad()
    def for_storing(self) -> Vectors:
        """Ends the training: what depends on a piece alone is worked into its vector."""
        if self.composer:
            narrow, self.composer.narrow = self.composer.narrow, nn.Identity()
            return Vectors.pack(narrow(self.table.weight).numpy())
        return self._packed or Vectors.pack(self.table.weight.detach().cpu().numpy())

    def forward(self, vectors: Tensor, pooling: Tensor, mask: Tensor | None = None) -> Tensor:
        """From a vector for each piece to one for each word."""
        if self.composer:
            vectors = self.composer(vectors, mask)
        if self.encoder:
            layers = self.encoder(
                inputs_embeds=vectors, attention_mask=mask, output_hidden_states=True
            ).hidden_states
            # A deep encoder's top layer suits its own task, and the mean of all suits others.
            vectors = layers[-1]
            if self.frozen and len(layers) > 2:
                vectors = sum(layers[:-1], vectors) / len(layers)
        return pooling @ vectors

    def of(self, passages: Sequence[Sequence[str]]) -> Tensor:
        """[passages, words, size], with zeros after the shorter passages."""
        split = list(map(self.splitter, passages))
        pieces = pad_sequence([torch.from_numpy(ids) for ids, _ in split], True, -1)
        pooling = torch.zeros(len(split), max(map(len, passages)), pieces.shape[1])
        for row, (_, matrix) in zip(pooling, split, strict=True):
            row[: matrix.shape[0], : matrix.shape[1]] = torch.from_numpy(matrix)
        device = self.table.weight.device
        pieces, pooling = pieces.to(device), pooling.to(device)
        vectors: Tensor = self(self.table(pieces.clamp(min=0)), pooling, pieces >= 0)
        return vectors


def learned_table(words: Counter[str]) -> WordVectors:
    """Words that occur once share a vector, which so learns what an unknown word is like."""
    counts: Counter[str] = Counter()
    for word, count in words.items():
        counts[word.lower()] += count
    known = ["[UNK]", *sorted(word for word, count in counts.items() if count > 1)]
    numbers = {word: number for number, word in enumerate(known)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(numbers, "[UNK]"))
    tokenizer.normalizer = tokenizers.normalizers.Lowercase()
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    table = nn.Embedding(len(known), _TABLE_SIZE)
    nn.init.normal_(table.weight, std=0.2)
    return WordVectors(Splitter(tokenizer, (), ()), table)


def word_rates(vectors: WordVectors, words: Counter[str]) -> dict[str, float]:
    """Counts in 100,000 of the words that the corpus repeats or that have a vector of their own."""
    tokenizer, rates = vectors.splitter.tokenizer, Counter[str]()
    for word, count in words.items():
        rates[uncapitalized(word)] += count * (count > 1)
    scale = 100_000 / max(words.total(), 100_000)
    whole = sorted({piece.lstrip("Ġ▁") for piece in tokenizer.get_vocab()})
    encodings = tokenizer.encode_batch([f" {each}" for each in whole], add_special_tokens=False)
    # A vocabulary lists its commonest pieces first.
    listed = {
        word: 1 / (1 + encoding.ids[0] / 3000)
        for word, encoding in zip(whole, encodings, strict=True)
        if len(encoding) == 1
    }
    return {word: rates[word] * scale + listed.get(word, 0) for word in {*listed, *+rates}}


def pretrained_encoder(
    name: str, words: Counter[str], *, layers: int | None, frozen: bool, vocabulary: int
) -> WordVectors:
    """Its lowest `layers`, or with 0 its piece vectors alone.

    Those never learn, so unseen pieces keep their meaning.
    """
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name).backend_tokenizer
        config = transformers.AutoConfig.from_pretrained(name)
        config.num_hidden_layers = min(layers or 10**6, config.num_hidden_layers)
        encoder = transformers.AutoModel.from_pretrained(
            name, config=config, attn_implementation="eager", dtype=torch.float32
        )
    except (OSError, ValueError, AttributeError) as error:
        reason = str(error).partition("\n")[0]
        raise WrongCall(f"The encoder '{name}' cannot be loaded: {reason}") from error

    splitter, kept = _cut_vocabulary(tokenizer, words, vocabulary)
    table = encoder.get_input_embeddings().weight.detach().numpy()[kept]
    if layers == 0:
        centred = torch.from_numpy(table - table.mean(0))
        scaled = nn.Embedding.from_pretrained(nn.functional.layer_norm(centred, table.shape[1:]))
        return WordVectors(splitter, scaled, composer=_Composer(table.shape[1]))
    # The tagger learns on the vectors as they will be stored.
    packed = Vectors.pack(table)
    stored = nn.Embedding.from_pretrained(torch.from_numpy(packed.of(np.arange(len(kept)))))
    encoder.set_input_embeddings(nn.Embedding(1, table.shape[1]))
    encoder.requires_grad_(not frozen)
    return WordVectors(splitter, stored, encoder, packed)


def _cut_vocabulary(tokenizer: Any, words: Counter[str], limit: int) -> tuple[Splitter, list[int]]:
    """A splitter with at most about `limit` pieces, and the numbers that they had before."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    framed = tokenizer.encode("a")
    inner = [at for at, special in enumerate(framed.special_tokens_mask) if not special]
    opening, closing = framed.ids[: inner[0]], framed.ids[inner[-1] + 1 :]
    described = json.loads(tokenizer.to_str())
    model, size = described["model"], tokenizer.get_vocab_size()
    # A BPE vocabulary is a chain of merges, which cannot lose links.
    if size <= limit or model["type"] not in ("WordPiece", "Unigram"):
        return Splitter(tokenizer, opening, closing), list(range(size))

    special = {added["id"] for added in described["added_tokens"]}
    kept = sorted(special.union(_most_useful_pieces(tokenizer, words)[: limit - len(special)]))
    numbers = {old: new for new, old in enumerate(kept)}
    if model["type"] == "WordPiece":
        model["vocab"] = {tokenizer.id_to_token(old): new for old, new in numbers.items()}
    else:
        model["vocab"] = [model["vocab"][old] for old in kept if old < len(model["vocab"])]
        model["unk_id"] = numbers[model["unk_id"]]
    described |= {"added_tokens": [], "post_processor": None}
    smaller = tokenizers.Tokenizer.from_str(json.dumps(described))
    return Splitter(smaller, [numbers[n] for n in opening], [numbers[n] for n in closing]), kept


def _most_useful_pieces(tokenizer: Any, words: Counter[str]) -> list[int]:
    """Of those in the corpus's alphabet: letters, what it uses, names, and then the commonest."""
    forms = sorted({uncapitalized(word) for word in words})
    used = {
        piece
        for encoding in tokenizer.encode_batch(forms, add_special_tokens=False)
        for piece in encoding.ids
    }
    letters = {letter for word in words for letter in word + word.swapcase()}
    letters |= set("".join(map(chr, range(33, 0x180)))) if "e" in letters else set()
    ranked = []
    for piece, number in tokenizer.get_vocab().items():
        text = regex.sub(r"^(##|▁)(?=.)", "", piece)
        if number in used or letters.issuperset(text):
            wanted = number in used and not text.isdigit()
            ranked.append((len(text) > 1, not wanted, not text[0].isupper(), number))
    return [number for *_, number in sorted(ranked)]
