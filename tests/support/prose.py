"""Right text in three languages, and a way to misread it."""

import random
import textwrap

from tests.support.printing import STORIES

_TEXTS = {
    "en": " ".join(STORIES),
    "fr": "Le bateau a quitté le port une heure avant le jour, avec quarante moutons et le nouveau "
    "maître d'école, qui n'avait jamais vu la mer. Vers midi le vent avait tourné, et le capitaine "
    "a fait descendre tout le monde. Le conseil municipal s'est réuni mardi pour examiner l'état "
    "du vieux pont. Plusieurs membres ont parlé contre la dépense, mais l'ingénieur a montré qu'un "
    "autre hiver ferait tomber la grande arche dans la rivière, et les travaux ont été votés.",
    "de": "Die Fähre verließ den Hafen eine Stunde vor Tagesanbruch, mit vierzig Schafen und dem "
    "neuen Lehrer, der die Insel noch nie gesehen hatte. Gegen Mittag hatte sich der Wind gedreht, "
    "und der Kapitän schickte alle unter Deck. Am Dienstag kam der Gemeinderath zusammen, um über "
    "die alte Brücke zu sprechen. Mehrere Mitglieder waren gegen die Ausgabe, aber der Baumeister "
    "zeigte, daß ein weiterer Winter den mittleren Bogen in den Fluß stürzen würde.",
}
PROSE = {language: textwrap.fill(text, 64) for language, text in _TEXTS.items()}
CZECH = (
    "Loď vyplula z přístavu hodinu před svítáním a vezla čtyřicet ovcí a nového učitele, který "
    "ještě nikdy neviděl moře. V poledne se vítr obrátil a kapitán poslal všechny do podpalubí."
)
_LOOK_ALIKES = {"e": "c", "n": "u", "h": "b", "i": "l", "t": "f", "a": "o", "s": "f", "r": "t"}


def misread(text, rate, seed=0):
    """About `rate` of the characters become others that look like them."""
    chance = random.Random(seed)
    places = [place for place, letter in enumerate(text) if letter in _LOOK_ALIKES]
    wrong = set(chance.sample(places, round(rate * len(text))))
    return "".join(_LOOK_ALIKES[c] if place in wrong else c for place, c in enumerate(text))
