"""The words that stand around names, in English, French and German, and a few neighbours."""

from foxing.extract.linking.spelling import key_of


def _keys(words: str) -> frozenset[str]:
    return frozenset(map(key_of, words.split()))


MASCULINE = _keys("mr messrs mister m mm monsieur messieurs sieur herr herrn herren hr hrn hh")
FEMININE = _keys("mrs miss ms mme mmes mlle madame mad mademoiselle veuve frau fräulein frl witwe")
#: Those who bear one are more often in a knowledge base than a Mr. or Mrs. is.
HIGH_TITLES = _keys(
    """king queen emperor empress prince princess duke duchess earl count countess marquis viscount
    baron lord lords lady sir pope cardinal archbishop bishop president premier chancellor minister
    senator governor gov ambassador general gen admiral marshal czar tsar sultan archduke
    roi reine empereur impératrice princesse duc duchesse comte comtesse vicomte baronne pape
    archevêque évêque ministre chancelier sénateur gouverneur ambassadeur amiral maréchal archiduc
    könig königin kaiser kaiserin prinz prinzessin fürst fürsten fürstin herzog herzogin graf grafen
    gräfin freiherr papst kardinal bischof präsident kanzler feldmarschall marschall zar erzherzog
    koning koningin graaf re conte duca rey conde duque"""
)
OTHER_TITLES = _keys(
    """dr doctor prof professor rev reverend hon judge justice captain capt colonel col major maj
    lieutenant lieut lt sergeant sgt commodore commander secretary mayor alderman sheriff father
    brother sister master chief vice ex deputy representative congressman attorney
    docteur professeur abbé père frère mgr me maître capitaine commandant conseiller député maire
    juge pasteur directeur secrétaire préfet citoyen chevalier consul
    doktor pfarrer oberst hauptmann leutnant direktor abgeordnete abgeordneter abg genosse ritter
    heer mevrouw signor signora señor señora don dom"""
)
#: German joins titles into one word, such as Staatssekretär.
TITLE_ENDINGS = tuple(
    _keys(
        """präsident präsidenten minister ministers sekretär sekretärs kanzler kanzlers direktor
        marschall marschalls general generals leutnant lieutenant bürgermeister führer richter
        bundesrat nationalrat ständerat regierungsrat staatsrat stadtrat hofrat geheimrat rath
        könig königs kaisers herzog herzogs prinz prinzen bischof botschafter gesandte gesandten"""
    )
)
AFTER_NAMES = _keys("esq esqs jr jun sr sen junior senior fils père md mp")
PARTICLES = _keys(
    "de du des d la le l von v vom zu van der den ten ter di da del della dos al el y"
)
ARTICLES = _keys("the le la les l der die das dem den des het il el of de du d von")
TOWN_WORDS = _keys("city town village municipality commune comune ville stadt gemeinde dorf")
REGION_WORDS = _keys(
    """state province canton cantons district county department region kingdom republic duchy état
    département royaume république duché staat kanton kantons kt provinz bezirk königreich republik
    herzogtum"""
)
#: What may stand before a place's name without making it another place.
PLACE_WORDS = TOWN_WORDS | REGION_WORDS | _keys("island isle river île rivière fleuve insel")
