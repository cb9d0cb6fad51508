"""How printers once spelt, so that an old word is neither counted as an error nor modernised."""

import functools
import re

_WORD = re.compile(r"[^\W\d_]+")
_ELISION = re.compile(r"(?<=\w)['’](?=[dnr]|st)")
_VOWEL = "[aeiouyéèê]"
_CONSONANT = "[^aeiouyéèêäöü]"
# In early print u and v are one letter, and so are i and j.
_EARLY = (
    rf"^v(?={_CONSONANT})>u (?<=[aeioulrdbn])u(?=[aeioyéèêr])>v ^u(?=[aeio])>v ^i(?=[aeou])>j"
    rf" (?<=[aeobdnu])i(?=[eou])>j (?<={_CONSONANT})v>u vv>w æ>e æ>ae"
)
# Each rule is an old pattern, then today's spelling.
_MODERNISING = {
    "en": _EARLY
    + rf" (?<=..{_CONSONANT})e$> (?<=[eo][eo])e$> (?<=^[bdghmstw][eo])e$> (?<=..{_CONSONANT})es$>s"
    r" (?<=..)ie$>y (?<=.)y(?=.)>i ll$>l (?<=[aei])l$>ll ick(?=s?$)>ic (?<=..)our>or aun>an"
    r" (?<=..)e?th$>s (?<=...)e?st$> ([nrtdgpm])\1e$>\1 ^shew>show xion>ction ^in(?=...)>en"
    r" ^en(?=...)>in (?<=..)ee>ie (?<=..)ei>ie (?<=..)ea(?=.)>e (?<=..)ence>ense (?<=...)i[sz]e>ize"
    r" (?<=...)ize>ise (?<=[spkf])t$>ed (?<=[aeo])i(?=es?$|ed|ng)>y (?<=[aeo])ie(?=s?$)>y"
    rf" e({_CONSONANT})e$>ee\1 e({_CONSONANT})e$>ea\1 o({_CONSONANT})e$>oa\1 (?<=her)(?=[fobwi])>e"
    r" (?<=.)ow(?=[nlrts])>ou (?<=..)re$>er (?<=...)cion>tion (?<=..)[sc]e$>ss ([lst])\1>\1",
    "fr": _EARLY
    + r" oi(?=(?:s|t|ent|e|ses?)$|[sb][stl]|tr)>ai oî>aî oy(?=e|$)>ai y(?!.[aeiou])>i y(?=.e)>i"
    r" es(?=[tmcpl])>ê es(?=[tmcpqldfgnrjv])>é os(?=[tm])>ô as(?=[tmcp])>â is(?=[tlnm])>î"
    r" us(?=[tl])>û (?<=..[ea])ns$>nts mps$>ms ems$>emps ez$>és z$>s ^sç>s ct>t (?<=..)bv>v"
    rf" e(?={_CONSONANT}[rlh]?{_VOWEL})>é ^e(?={_CONSONANT}[rlh]?{_VOWEL})>é"
    rf" [eé](?={_CONSONANT}[rlu]?e(?:s|nt|ment)?$)>è ee(?=s?$)>ée ë>e ë>è ü>u eu(?=e?s?$)>u"
    rf" ([ltpf])\1>\1 (?<=[aeou])l(?=[txc])> û>u oe>œ",
    "de": r"th>t th(?!.*th)>t ey>ei y>i ß>ss ß>s ss>ß (?<=..)ir(?=t|en|ung)>ier c(?![hkeiä])>k"
    r" c(?=[eiä])>z ^ue>ü ^ae>ä ^oe>ö ae>ä oe>ö ue>ü dt>t dt>d (?<=[lnr])ck>k (?<=[lnr])tz>z"
    r" (?<=[ae][iu])tz>z (?<=[lnrp])ff>f (?<=[ae][iu])ff>f ff(?=t|$)>f mm(?=t|$)>m nn$>n aa>a"
    rf" ee>e oo>o (?<=g)ie(?=b|ng)>i (?<=[fh])ie(?=ng)>i ^v(?=[nm]{_CONSONANT})>u ^hülf>hilf ph>f"
    r" (?<=..)e(?=te?n?$)> (?<=[mk])ah(?=[ml])>a ^j(?=[b-df-hk-t])>i (?<=...)e$>",
}
_MOST_CHANGES = 2

#: The commonest old forms, from today's. The lexicon holds them, so that they can be restored too.
AGEING = {
    "en": r"ic$>ick ^show>shew",
    "fr": r"ai(?=(?:s|t|ent)$)>oi (?<=..[ea])nts$>ns (?<=[aou])i$>y ê(?=t)>es ô(?=t)>os",
    "de": r"t(?=eil|at$|aten$|ät|un$|ut$|um$|ums$|üm|ür|al$|ale|ier|rän|euer|or$|ore)>th"
    r" (?<=[mnrw][uoüöaä])t(?![tzh])>th (?<=w[ei]r)t>th ier(?=t|en|ung)>ir nis$>niß ^ü>ue ^ä>ae"
    r" ^ö>oe ss(?![aeiouäöü])>ß (?<=^[sbf])ei>ey (?<=^[fd]r)ei>ey ^k(?=o[nml]|[la]a?[sp])>c",
}


@functools.cache
def rules(listed: str) -> list[tuple[re.Pattern[str], str]]:
    parts = (rule.rpartition(">") for rule in listed.split())
    return [(re.compile(pattern), replacement) for pattern, _, replacement in parts]


def modern_forms(word: str, language: str, most_changes: int = _MOST_CHANGES) -> set[str]:
    """What a word in small letters could be today, were it an old spelling. Most are no words."""
    forms = {word}
    fitting = [rule for rule in rules(_MODERNISING[language]) if rule[0].search(word)]
    for _ in range(min(most_changes, len(fitting))):
        forms |= {pattern.sub(new, form) for pattern, new in fitting for form in forms}
    return forms - {word}


def modernises(original: str, changed: str, language: str) -> bool:
    """Whether a change does nothing but spell words as they are spelt today."""
    if language == "en" and _ELISION.sub("e", original) == changed != original:
        return True
    if language not in _MODERNISING or _WORD.sub("", original) != _WORD.sub("", changed):
        return False
    pairs = zip(_WORD.findall(original), _WORD.findall(changed), strict=False)
    differing = [(old, new) for old, new in pairs if old.lower() != new.lower()]
    return bool(differing) and all(
        (old[1:].islower() or old.isupper())
        and new.lower() in modern_forms(old.lower(), language, _MOST_CHANGES + 1)
        for old, new in differing
    )
