"""What people call their columns. Names are compared by `key`, so `Item Id` is `item_id`."""

import unicodedata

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
GOLD: Tiers = (names("gold gold_label golden truth true_label ground_truth"),)
TIME: Tiers = (names("time timestamp"), names("submitted_at created_at"), names("date"))
SECONDS: Tiers = (names("seconds lead_time"),)
NOTE: Tiers = (names("note"), names("notes comment comments"))

CONTENT = names("text content sentence title body prompt url image audio video file path")
REMARKS = names("note notes comment comments remark remarks feedback reason")
RESULTS = names("consensus majority majority_vote final final_label agreement total")
PRIVATE = names("ip ip_address")

_TOOLS = names("assignment_id assignment:worker_id assignment:status annotation_id _golden")
KNOWN = frozenset().union(*ITEM, *WORKER, *LABEL, CONTENT, _TOOLS)
