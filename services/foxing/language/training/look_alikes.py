"""The faults of older engines, which cut a line into letters and so confuse whole shapes.

The chances are judgement. They are added to those counted from today's engines.
"""

import re

from foxing.language.misreadings import Chances

_COUNTED_WEIGHT = 0.7
# What was printed, then what it is read as. ␣ is a space and ∅ nothing.
_USUAL = {
    4e-3: "e o c, h b li, n u, u n, m rn in, ll U H, l i I 1, i l, s f a, f s t, c e o, t l, a n,"
    " li h H, in m, rn m, I 1 l, ␣ ∅, é e, y v, R B N, O 0, r i, ß B, B V, k t, ' ␣ ∅",
    1e-3: "e a s é « » €, h ii lt Ii n k, m ni nn iu tn ru ra ui w, ll d N M II 11 u, il d U H ü,"
    " li b U, l t ! j J f |, i I 1 j ! t r î ï ì í, s « 8 B S e 5 g $ » l ö, a o u s e i à « »,"
    " t i f r c 1 ( k, r t c v n f ', o e c a 0 u n, n ii ri a r o h m « » il, u ii ti a o v ü «,"
    " d b ö cl il tl rl a (l, w vv v iv sv m, y j v r h, g q s y e, b h d o, f l i I / r,"
    " k l h lc, v y r u o b, p ji P, z ; s, ri n, ni m, un im, fi ti h fl, ff fl, ch d eh, ck ch,"
    " tz ß, ß h tz fs st, ü ii u il ti ä, ä a ü ö ii å, ö o ä d, é è ê ô c 6 ë, è é ê e, ê è é,"
    " à a â, en m, 1 I l i, 0 O o, 5 S, 8 S B, ! 1 I l",
    5e-4: "A U N, B R E 8 D, C G O E 0, D O T I) U, E B F K L C, F E P I, G C O S Q 6, H II U N B,"
    " I T J i Z, J I F, K R X E, L I E, M N W H, N R H X K, O C Q D, P F B, R K E H, S 8 5 G B,"
    " T I 1 Y, U A TJ II, V B Y, W VV \\V M, Y V T, Z 3",
    1e-4: "∅ ␣ . , ' - i l r t ^ * ■ • ; : ! | _ ~ « »",
}
#: Lost and misread signs, which the groups cannot spell.
_SIGNS = {(".", ""): 0.02, (",", ""): 0.015, (",", "."): 0.015, (";", ","): 0.03, (" ", "."): 6e-4}


def with_look_alikes(counted: Chances) -> Chances:
    chances = {edit: _COUNTED_WEIGHT * chance for edit, chance in counted.items()}
    for chance, groups in _USUAL.items():
        for group in re.split(r"(?<! ), ", groups):
            printed, *reads = (piece.replace("␣", " ").strip("∅") for piece in group.split())
            for read in reads:
                chances[printed, read] = chances.get((printed, read), 0) + chance
    return chances | {edit: max(chance, chances.get(edit, 0)) for edit, chance in _SIGNS.items()}
