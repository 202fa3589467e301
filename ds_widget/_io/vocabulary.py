"""What people call their columns. Names are compared by `key`, so `Item Id` is `item_id`."""

import re
import unicodedata
from collections.abc import Iterable

from ds_widget._kinds.registry import KINDS

Tiers = tuple[frozenset[str], ...]  # a later tier counts only where no earlier one is found


def key(name: object) -> str:
    """Return a column's name without case, spaces or punctuation."""
    text = unicodedata.normalize("NFKC", str(name)[:200]).casefold()
    return "".join(filter(str.isalnum, text))


def names(text: str) -> frozenset[str]:
    """Return the keys of the words in `text`."""
    return frozenset(map(key, text.split()))


ITEM: Tiers = (
    names("item_id item task"),
    names(
        "task_id example_id sample_id instance_id doc_id document_id question_id image_id "
        "text_id unit_id hit_id record_id"
    ),
    names("id"),
)
WORKER: Tiers = (
    names("worker annotator rater performer worker_id annotator_id rater_id performer_id"),
    names("coder coder_id judge judge_id labeler labeller labeler_id labeller_id"),
    names("user user_id username reviewer reviewer_id"),
)
LABEL: Tiers = (
    names("label answer rating"),
    names("labels response annotation judgment judgement choice vote"),
    names("class category"),
)


def tiers(texts: Iterable[str]) -> Tiers:
    """Return a tier for the words in each text."""
    return tuple(map(names, texts))


OF_KINDS = tiers(text for kind in KINDS.values() for text in kind.cells.columns)
QUESTION: Tiers = (names("question question_name"), names("aspect criterion dimension"))
GOLD: Tiers = (
    names(
        "gold gold_label label_gold gold_answer gold_standard golden truth true_label ground_truth"
    ),
)
TIME: Tiers = (names("time timestamp"), names("submitted_at created_at"), names("date"))
SECONDS: Tiers = (names("seconds lead_time"),)
NOTE: Tiers = (names("note"), names("notes comment comments"))
FORM_TIME: Tiers = (
    names(
        "timestamp start_time start_date submitted_at completion_time recorded_date submit_date "
        "date_submitted start_date_utc submit_date_utc"
    ),
)
RESPONDENT: Tiers = (
    names("email email_address participant participant_id respondent respondent_id prolific_pid"),
    names("response_id"),
)
PERSON: Tiers = (names("name your_name full_name first_name last_name"),)

CONTENT = names("text content sentence title body prompt url image audio video file path")
REMARKS = names("note notes comment comments remark remarks feedback reason rationale explanation")
SPLITS = names("train training dev val valid validation test")
PRIVATE = names("ip ip_address")

_TOOLS = names("assignment_id assignment:worker_id assignment:status annotation_id _golden")
KNOWN = frozenset().union(*ITEM, *WORKER, *LABEL, CONTENT, _TOOLS)

_STATISTICS = names("mean average avg median total sum std stdev stddev var variance entropy")
_RESULT_WORDS = names(
    "gold golden truth groundtruth gt majority consensus final adjudicated adjudication agreed "
    "agreement disagreement aggregated aggregate agg mv maj resolved overall winner tiebreak "
    "solution silver plurality supposed intended mode count"
).union(_STATISTICS)
_RESULTS = names("y y_true y_pred answer_key most_common most_frequent")
_RIGHT_WORDS = names("true correct expected reference target original orig result decision verdict")
_LABEL_WORDS = frozenset().union(*LABEL, names("pred prediction predicted"))
_DETAIL_WORDS = names(
    "id confidence certainty difficulty time timestamp date seconds duration split fold batch "
    "round source length index conf legend codebook options"
)
_SURENESS = names("confidence conf certainty difficulty")
_FREE_TEXT = names("transcript transcription caption translation summary paraphrase")
_REGIONS = tuple(
    map(names, ("start end", "start_offset end_offset", "xmin ymin", "x1 y1", "x y width", "bbox"))
)
_ITEM_WORDS = names("item unit q question image img text doc sample example task stimulus subject")
_WORKER_WORDS = frozenset().union(*WORKER, *LABEL, names("ann annot expert human turker"))


def words(name: str) -> list[str]:
    """Return the words of a name, in lower case.

    >>> words("majorityLabel_2")
    ['majority', 'label', '2']
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.partition(" (#")[0][:200])
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def beside(column: str, name: str) -> str:
    """Return the rest of a column's name that starts or ends with `name`, or nothing.

    >>> [beside(column, "topic") for column in ("ann_topic", "Topic [ann]", "topics")]
    ['ann', 'ann', '']
    """
    own, gap = re.escape(name), r"[\s_.:/-]"
    shapes = rf"{own}\s*[\[(](.+)[\])]|{own}{gap}+(.+)|(.*[^\s_.:/-]){gap}+{own}"
    found = re.fullmatch(shapes, column[:300], re.IGNORECASE)
    return next(filter(None, found.groups())) if found else ""


def is_result(name: str) -> bool:
    """Whether a name says that a column is gold, or was worked out from the answers."""
    found = set(words(name))
    if "?" in name or len(found) > 4:
        return False
    is_right = found & _RIGHT_WORDS and (len(found) == 1 or found & _LABEL_WORDS)
    return bool(found & _RESULT_WORDS or is_right or key(name) in _RESULTS)


def is_statistic(name: str) -> bool:
    """Whether a name says that a column is a figure such as the answers' mean."""
    return is_result(name) and not _STATISTICS.isdisjoint(words(name))


def is_label(name: str) -> bool:
    """Whether a name says that a column holds somebody's label, or a model's."""
    return not {"label", "labels", "pred", "prediction", "predicted"}.isdisjoint(words(name))


def is_detail(name: str) -> bool:
    """Whether a name says that a column describes the work, as `ann_confidence` does."""
    found = words(name)
    # An export writes a worker who is called `item_id` as `item_id_`.
    if "?" in name or name[-1:] == "_" or not 0 < len(found) <= 3:
        return False
    return found[-1] in _DETAIL_WORDS or found[0] in _SURENESS


def is_remark(name: str) -> bool:
    """Whether a name says that a column holds remarks, as `ann_comment` does."""
    found = words(name)
    is_invitation = found[:1] in (["any"], ["other"], ["additional"], ["further"])
    return ("?" not in name or is_invitation) and not REMARKS.isdisjoint(found[-1:])


def is_free_text(name: object) -> bool:
    """Whether a name says that workers wrote a column's texts, as `transcription` does."""
    return not _FREE_TEXT.isdisjoint(words(str(name))[-1:])


def regions(columns: list[str]) -> list[str]:
    """Return the columns that place a span or a box, if there are such."""
    keys = {key(name): name for name in columns}
    found = next((group for group in _REGIONS if group <= keys.keys()), frozenset())
    return [name for own, name in keys.items() if own in found]


def is_text(name: str) -> bool:
    """Whether a name says that a column holds an item's content or a remark."""
    return is_remark(name) or ("?" not in name and not CONTENT.isdisjoint(words(name)[-1:]))


def may_be_name(text: str) -> bool:
    """Whether a cell is as short and plain as a column's name."""
    return len(text.split()) <= 3 and bool(
        re.fullmatch(r"[^\W\d][\w ():/-]*(\.\w+)?", text.strip())
    )


def is_sentence(text: str) -> bool:
    """Whether a cell reads as a sentence, and not as a column's name."""
    n_words = len(text.split())
    return n_words > 4 or (n_words > 1 and text.rstrip("\"'\r\n ").endswith((".", "!", "?")))


def is_numbered_worker(name: str) -> bool:
    """Whether a name is like `annotator_0`, `Rater B` or `label2`."""
    *stem, last = words(name) or [""]
    return "".join(stem) in _WORKER_WORDS and (last.isdigit() or len(last) == 1)


def is_numbered_label(name: str) -> bool:
    """Whether a name is like `label_1` or `answer2`."""
    return is_numbered_worker(name) and any(words(name)[0] in tier for tier in LABEL)


def are_questions(columns: list[str]) -> bool:
    """Whether most of these names are worded as a form's questions, or as `item_1` is."""

    def is_asked(name: str) -> bool:
        first, second, *_ = *words(name), "", ""
        return "?" in name or len(name.split()) > 4 or (first in _ITEM_WORDS and second.isdigit())

    return 2 * sum(map(is_asked, columns)) > len(columns)
