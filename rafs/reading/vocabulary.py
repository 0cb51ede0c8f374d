"""The few words of other languages that change how the maths beside them is read."""

import re
from collections.abc import Iterator, Sequence

from rafs.maths import Token

BINDS = "over"
"""Stands for any word that does arithmetic, such as "twice". No formula beside it is whole, or refuted."""

# For each English word, its translations without accents. Words of several languages share a line.
_TRANSLATIONS = {
    "of": "de del des du da das do dos di von vom",
    "and": "y e et und",
    "or": "o ou oder",
    "is": "es é è est ist son sao sont sind",
    "to": "a à",
    "so": "entonces luego entao logo donc alors soit also daher somit quindi",
    BINDS: "por per par entre veces vezes fois volte mal durch dividido dividida divise diviso geteilt mas"
    " mais piu menos moins meno doble dobro doppelte doppelten doppio triplo dreifache mitad metade"
    " moitie halfte meta medio media meio meia demi demie halb halbe tercio tercios terco tercos"
    " tiers drittel cuarto cuartos quarto quartos quart quarts viertel cuadrado quadrado carre"
    " quadrat cubo cube hoch elevado puissance raiz racine wurzel aus cien ciento cientos cem cento"
    " cents hundert mil mille mila tausend millon millones milhao milhoes milioni millionen milliard"
    " milliards milliarde milliarden bilhao bilhoes mio mrd docena docenas duzia duzias douzaine"
    " douzaines dutzend prozent pourcent resto rest reste residuo modulo sobre sur uhr",
}
# The checks allow for a change of unit, as in `2 hours + 30 minutes = 150 minutes`, if they know the units.
_UNITS = {
    "second": "segundo seconde sekunde secondi 秒",
    "minute": "minuto minute minuti 分钟 分",
    "hour": "hora heure stunde std ora ore 小时 时",
    "day": "dia jour tag tage giorno giorni 天",
    "week": "semana semaine woche settimana settimane 周 星期",
    "month": "mes mois monat monate mese mesi 个月 月",
    "year": "ano ans annee jahr jahre anno anni 年",
    "millimeter": "milimetro millimetre millimetri 毫米",
    "centimeter": "centimetro zentimeter centimetri 厘米 分米",
    "meter": "metro metri 米",
    "kilometer": "kilometro quilometro chilometri 千米 公里",
    "inch": "pulgada polegada pouce zoll 英寸",
    "foot": "pie pe pied fus 英尺",
    "ounce": "onza onca unze 盎司",
    "pound": "libra livre pfund 磅 斤",
    "gram": "gramo grama gramm gramme grammi 克",
    "kilogram": "kilogramo quilograma quilo kilogramm kilogramme chili 千克 公斤",
    "ton": "tonelada tonne 吨",
    "milliliter": "mililitro millilitri 毫升",
    "liter": "litro litri 升",
    "dollar": "dolar real reais peso dollari 美元 元",
    "dime": "角",
    "cent": "centavo centimo centime centesimi 美分",
    "degree": "grado grau degre grad gradi 度",
}
_UNIT_OF = {word: english for english, words in _UNITS.items() for word in words.split()}
_CHINESE_UNIT = re.compile(f"个?({'|'.join(sorted(_UNIT_OF, key=len, reverse=True))})")
_ENGLISH = {
    word + plural: english for word, english in _UNIT_OF.items() for plural in ("", "s", "es", "n")
} | {word: english for english, words in _TRANSLATIONS.items() for word in words.split()}
_LETTERS = frozenset(word for word in _ENGLISH if len(word) == 1 and word not in _UNIT_OF)
_CHINESE_OPERATORS = {
    "加": "plus",
    "加上": "plus",
    "减": "minus",
    "减去": "minus",
    "乘": "times",
    "乘以": "times",
} | {
    "除以": "divided by",
    "和": "and",
    "或": "or",
}
_BINDS_NEXT = re.compile(
    r"(?:[的之加减乘除倍比负第又点余成折]|[加乘]上|[减除]去|[减去]掉|[乘除]以|根号|余数[是为]?|[增减][加少]了?|一半)$"
)
_BINDS_LAST = re.compile(
    r"[十百千万亿倍的折成余又多点加减乘除打]|分之|[个只]?半|.?[,;]?余|次[方幂]|平方(?![米厘分千公英])|立方(?![米厘分英])"
)

_NUMBER_WORDS = {
    "es": "dos tres cuatro cinco seis siete ocho nueve diez once doce",
    "pt": "dois|duas três quatro cinco seis sete oito nove dez onze doze",
    "fr": "deux trois quatre cinq six sept huit neuf dix onze douze",
    "de": "zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    "it": "due tre quattro cinque sei sette otto nove dieci undici dodici",
    "zh": "二|两 三 四 五 六 七 八 九 十",
}
"""From two upwards. The word for one is also the article."""
_SPELLED = {
    language: re.compile(
        (
            r"(?<![第一二三四五六七八九十百千万周期之])(?:{})(?![一二三四五六七八九十百千万分角边])"
            if language == "zh"
            else r"\b(?:{})(?:mal)?\b"
        ).format("|".join(f"({word})" for word in words.split()))
    )
    for language, words in _NUMBER_WORDS.items()
}


def spelled_numbers(lower: str, language: str) -> Iterator[tuple[int, int, int]]:
    """Each small number that lower-case text in another language than English spells out, with its place."""
    for found in _SPELLED[language].finditer(lower) if language in _SPELLED else ():
        yield (found.lastindex or 0) + 1, *found.span()


def translated(tokens: Sequence[Token], language: str) -> list[Token]:
    """The tokens, with English for the words that the grammar has rules about.

    Other scripts than Latin and Chinese stay unknown signs, beside which no formula is whole.
    """
    if language == "zh":
        return _chinese(tokens)
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        if token.kind == "words" or (token.text in _LETTERS and _is_word(before, token, after)):
            token.kind = "words"
            token.text = " ".join(_ENGLISH.get(word.lower(), word) for word in token.text.split())
    return list(tokens)


def _is_word(before: Token | None, letter: Token, after: Token | None) -> bool:
    """Whether a letter is a word, as the `y` of `3 y 4` is, and not the variable of `3 + y`."""
    if letter.maths or before is None or after is None:
        return False
    is_spaced = before.end < letter.start and letter.end < after.start
    return (
        is_spaced and {before.kind, after.kind}.isdisjoint(("operator", "relation")) and after.kind != "break"
    )


def _chinese(tokens: Sequence[Token]) -> list[Token]:
    """Each run of characters becomes one token of words, set apart from the number after it."""
    joined: list[Token] = []
    runs: list[Token] = []
    for token in tokens:
        if not "\u4e00" <= token.text[:1] <= "\u9fff":
            joined.append(token)
        elif runs and joined[-1] is runs[-1]:
            runs[-1].end = token.end
            runs[-1].text = runs[-1].text[:8] + runs[-1].text[8:][-8:] + token.text  # Only its ends are read.
        else:
            runs.append(token)
            joined.append(token)
    for run in runs:
        unit = _CHINESE_UNIT.match(run.text)
        words = [BINDS] if _BINDS_LAST.match(run.text) else [_UNIT_OF[unit[1]]] if unit else []
        words += (
            [] if unit and unit.end() == len(run.text) else [run.text.ljust(2, "_")]
        )  # One would be a letter.
        words += [BINDS] * bool(_BINDS_NEXT.search(run.text))
        run.kind, run.text, run.end = "words", _CHINESE_OPERATORS.get(run.text, " ".join(words)), run.end - 1
    return joined
