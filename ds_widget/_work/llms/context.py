"""Judges the words around a label: is it the answer, or a draft, an example or one of two?"""

import re

from ds_widget._base.cells import name_key
from ds_widget._base.questions import Label
from ds_widget._kinds.replies import ReplyFormat
from ds_widget._work.llms.json_text import without_fences
from ds_widget._work.llms.no_answer import CutOff, Refusal, Unclear

_CANNOT = (
    r"\bI(?: (?:can ?not|can't|won't|will not|could not|couldn't)"
    r"|(?: am|'m) (?:not able|unable) to) (?:\w+ )?"
)
# These void a label wherever they stand.
_REFUSAL = re.compile(
    rf"{_CANNOT}(?:help|assist|comply|fulfil|do that|engage|answer|classify|label|rate|provide)"
    r"|\bI (?:must|have to) (?:\w+ )?(?:decline|refuse)"
    r"|(?:please|could you|can you|once you|if you) (?:provide|send|share|paste) (?!more|further)",
    re.IGNORECASE,
)
# After a label such as "other", these are its reason.
_DOUBT = re.compile(
    rf"{_CANNOT}(?:tell|determine|decide|see|say|access)|\bI(?: am|'m) sorry|\bI apologi[sz]e",
    re.IGNORECASE,
)
_NOT_YET = re.compile(
    r"\b(?:like(?: this| so)?|such as|(?:this|following|the) (?:form|format|shape)|not|never)\W*$"
    r"|\b(?:says|said|reads|contains|quotes|asks for|(?:the )?(?:classes|steps) are)\W*$"
    r"|\b(?:e\.g|for instance|examples?|template|perhaps|maybe|draft|first (?:try|guess|attempt)"
    r"|tentative\w*|initial\w*|if|either|options|choices|candidates|possible|available|one of"
    r"|format(?: is| was|:)|(?:could|might|may) be|I (?:could|might|may|must|need to|should)"
    r"|I(?:'ll| will) (?:reply|respond|answer|return)|(?:not|n't) appl\w+|ruled out|excluded)"
    r"(?:\b|(?<=:))",
    re.IGNORECASE,
)
_TAKEN_BACK = re.compile(
    r"\A\s*\?|(?:^|[.!?,]\s+)\W*(?:(?:but |oh |no,? )?(?:wait|hmm+|actually|wrong|correction)"
    r"(?:[,.!:\u2026]|\s+[-\u2014]|\s*$)|on second thought|scratch that|hold on"
    r"|(?:but )?let me (?:re|think|check|double)|that(?:'s| is) (?:wrong|not right|an example))",
    re.IGNORECASE | re.MULTILINE,
)
_QUOTED = re.compile(r'"[^"\n]{0,500}"|\u201c[^\u201d\n]{0,500}\u201d')
_SENTENCE_END = re.compile(r"(?<!e\.g)[.!?\u3002]\s|\n")
_FINISHED = re.compile(r"(?:[.!?\u3002\uff01)\]>|]|^\W*\w[\w ]{0,30}\W*:\W*[\w.%]+)\W*\Z", re.M)
_FILLERS = r"(?:\W+(?:an?|the|be|as|it|is|also|else|even|about|really|for|to))*\W*"
_HEDGE = re.compile(
    rf"\b(?:or|and|maybe|perhaps|possibly|also|could|might|may|alternatively|actually){_FILLERS}$"
)
_NEGATION = re.compile(
    r"(?:\b(?:not|no|nor|neither|without|than|instead of|nothing|unrelated|never)|n't)\b"
    r"(?: [\w'*\"-]+){0,4}[ *\"'`]*$"
)
_EVERYDAY = re.compile(r"yes|no|none|other|true|false|\w|[\d.]+")
_NEAR = 400  # characters beside a label that can bear on it


def check_context(before: str, after: str) -> None:
    """Raise unless what stands between these two texts is given as the answer."""
    before, after = _own_words(before), _own_words(after)
    check_refusal(before)
    if _REFUSAL.search(after):
        raise Refusal(f"The model refused: {after.strip():.200}")
    if _NOT_YET.search(introduction(before)):
        raise Unclear(f"The reply has only a draft or an example, after {before.strip()[-80:]!r}.")
    if _TAKEN_BACK.search(after):
        raise Unclear(f"The reply takes its label back: {after.strip()!r:.80}")
    is_inside = re.search(r"\w", before) and re.search(r"\w", after)
    if is_inside and not _FINISHED.search(after.strip()[-_NEAR:]):
        raise CutOff("it ends within a sentence, so its label may be a draft")


def check_refusal(text: str) -> None:
    """Raise if a text declines to answer."""
    words = _own_words(text)
    if _REFUSAL.search(words) or _DOUBT.search(words):
        raise Refusal(f"The model refused: {text.strip():.200}")


def goes_on(after: str) -> bool:
    """Whether a text carries on the sentence that a label stands in, other than with a reason."""
    return bool(re.match(r"[ `*,]*(?!because|since|stars?\b)[a-z]", after))


def introduction(before: str) -> str:
    """Return the unfinished sentence, or the line with a colon, that leads up to a label."""
    lead = without_fences(before[-_NEAR:])
    if (bare := lead.rstrip(" \n\r\t*_`-")).endswith(":"):
        lead = bare
    return _SENTENCE_END.split(lead)[-1].strip(" \t*_`>")


def check_rivals(remark: str, label: Label, question: ReplyFormat, *, any_mention: bool) -> None:
    """Raise if the remark after a label offers another class, or denies this one.

    Without `any_mention`, a class counts only where it stands alone, or after a word such as "or".
    """
    own = question.kind.classes_in(label)
    names = {**question.cells.aliases, **{name: name for name in question.cells.classes}}
    named = {name_key(spelling): name for spelling, name in names.items()}
    choices = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))
    words = "\n".join(map(name_key, remark.replace("\u2019", "'").splitlines()))
    for found in re.finditer(rf"(?<![\w/])(?:{choices})(?![\w/])", words):
        left = words[max(found.start() - 60, 0) : found.start()]
        right = words[found.end() : found.end() + 20]
        is_in_phrase = re.match(r"[ -]\w|\.\d" + r"|[.)] \W*\w" * found[0].isdigit(), right)
        if named[found[0]] in own:
            if not is_in_phrase and re.search(r"(?:\bnot|n't)(?: an?)? $", left):
                raise Unclear(f"The reply gives {found[0]!r}, and then denies it.")
        elif not (_NEGATION.search(left) or (is_in_phrase and _EVERYDAY.fullmatch(found[0]))):
            is_alone = not is_in_phrase and re.search(r"(?:^|[\n.!?,;])\W*$", left)
            if any_mention or is_alone or (not is_in_phrase and _HEDGE.search(left)):
                raise Unclear(f"The reply gives {label!r:.80}, and also names {found[0]!r}.")


def _own_words(text: str) -> str:
    """Leave out quotations, which are the item's words and not the model's."""
    return _QUOTED.sub('""', without_fences(text)).replace("\u2019", "'")
