"""Run by dinglehopper's own Python: its counts for each pair of texts on standard input."""

import json
import sys

from dinglehopper.edit_distance import distance
from dinglehopper.word_error_rate import word_error_rate_n, words_normalized

counts = []
for reference, output in json.load(sys.stdin):
    rate, words = word_error_rate_n(*(list(words_normalized(text)) for text in (reference, output)))
    counts.append([distance(reference, output), round(rate * words), words])
json.dump(counts, sys.stdout)
