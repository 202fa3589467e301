"""Asks an LLM for scale."""

from ds_widget._kinds.replies import ReplyFormat


class StepReplies(ReplyFormat):
    pass
