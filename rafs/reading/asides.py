"""Finds what follows an answer and is no part of it: a sign-off, an offer of help, a check or a note."""

import re
from collections.abc import Sequence

from rafs.reading.spans import Span
from rafs.reading.values import MAX_SENTENCE, numbers_in, stated_value
from rafs.reading.words import DOUBTING

ASIDE_SENTENCES = 12
"""Sentences at the end in which an aside may start."""

_SIGN_OFF = re.compile(
    r"""\D{0,60}?(?:\b(?:
      let[ ]me[ ]know | hope(?:fully)?[ ](?:this|that|it|you) | feel[ ]free | (?:happy|glad)[ ]to | thank
    | good[ ]luck | hesitate | you(?:'d|’d|[ ]would)[ ]like | would[ ]you | (?:shall|should|can|may)[ ]i[ ]\w+[ ]you
    | want[ ]me[ ]to | (?:any|more|other|further)[ ]questions | anything[ ]else | have[ ]a[ ](?:nice|great|good)
    | if[ ]you[ ](?:want|like|wish|prefer), | just[ ]ask | i[ ]can[ ]also
    | espero | av[ií]same | dime | no[ ]dudes | (?:alguna|otra|más)[ ](?:otra[ ])?(?:duda|pregunta) | dúvida | avise
    | j['’]espère | n['’]hésite | autres?[ ]questions? | ich[ ]hoffe | (?:weitere|noch)[ ]fragen | bescheid
    ) | 希望|如果(?:你|您|还有)|如有|欢迎|请随时)""",
    re.IGNORECASE | re.VERBOSE,
)
_STATES_A_RESULT = re.compile(r"(?:=|\banswer\b\D{0,12})\s*+\W{0,3}\d", re.IGNORECASE)
_ABOUT_THE_READER = re.compile(r"\b(?:you|your|me|shall|another)\b|[¿吗]", re.IGNORECASE)
_OPEN_QUESTION = re.compile(r"\W*+(?:what|how|which|why|but|wait|or|hmm)\b", re.IGNORECASE)
_CHECK = re.compile(
    r"""[\W_]*+(?:
      (?:(?:now|finally|just),?[ ])?(?:let['’]?s|let[ ](?:me|us)|we[ ]can|you[ ]can|to|as[ ]an?|a)?[ ]?
      (?:(?:quick(?:ly)?|sanity|double|final|cross)[ -])*+(?:check(?:ing)?|verif(?:y|ying|ication)|confirm(?:ation)?)
      (?:[ ](?:it|this|that|(?:the|our|my|your)[ ](?:answer|result|work|solution)))?(?:[ ]by\b|\**[ ]?[:,.]|\**$)
    | (?:note|indeed|tip|bonus|remark|this[ ]checks|for[ ]comparison|by[ ]the[ ]way|nota|hinweis|remarque)\b
    | (?:comprobaci|verificaci|verificaç|v[ée]rifi|comprobemos|verifiquemos|prova\b|probe\b|überprüfung|kontrolle)
      \w*+\**(?:[ ]?[:,]|$)
    | 验[证算]|检验|注[意:]
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_CONFIRMS = re.compile(r"[✓✔✅]|\b(?:correct|match|checks|confirm|consistent|holds|as (?:expected|required))")
_WORD = re.compile("[a-z]+")


def without_sign_off(text: str, sentences: Sequence[Span]) -> Sequence[Span]:
    """The sentences before a closing courtesy, a question to the reader, or a line of bare symbols."""
    end, has_value = len(sentences), False
    for index in reversed(range(max(1, end - ASIDE_SENTENCES), end)):
        written = text[slice(*sentences[index])][:MAX_SENTENCE]
        if not has_value and (_is_sign_off(written) or (index + 1 == end and _is_decoration(written))):
            end = index
        elif written.endswith(":") and _is_sign_off(written):  # It offers a list of things.
            end, has_value = index, False
        else:
            has_value = has_value or any(map(str.isdigit, written))
    return sentences[:end]


def without_check(text: str, sentences: Sequence[Span], problem: str) -> Sequence[Span]:
    """The sentences before a closing check or note. Work that goes on to a new result is neither."""
    for index in reversed(range(max(1, len(sentences) - ASIDE_SENTENCES), len(sentences))):
        cue, last = sentences[index], sentences[-1]
        if not _CHECK.match(text, *cue):
            continue
        check = text[cue.start : last.end].lower()
        if not DOUBTING.isdisjoint(_WORD.findall(check)):
            break
        result = stated_value(text, last, problem)
        is_new = result and not numbers_in(text[slice(*result)]) <= numbers_in(
            f"{problem} {text[: cue.start]}"
        )
        is_only_line = not numbers_in(text[cue.start : last.start])
        if is_only_line or not is_new or _CONFIRMS.search(text[slice(*last)].lower()):
            return sentences[:index]
        break
    return sentences


def _is_sign_off(sentence: str) -> bool:
    if sentence.rstrip("*)_").endswith("?"):
        is_about_the_work = _OPEN_QUESTION.match(sentence) or any(map(str.isdigit, sentence))
        is_doubt = not DOUBTING.isdisjoint(_WORD.findall(sentence.lower()))
        return not is_doubt and (not is_about_the_work or bool(_ABOUT_THE_READER.search(sentence)))
    return bool(_SIGN_OFF.match(sentence)) and not _STATES_A_RESULT.search(sentence)


def _is_decoration(sentence: str) -> bool:
    """Such as an emoji or a stray `**`, and not the start of a formula."""
    return not any(character.isalnum() or character in "\\$=+-([{" for character in sentence)
