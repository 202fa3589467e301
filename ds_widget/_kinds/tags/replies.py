"""Asks an LLM for tags."""

from ds_widget._kinds.replies import ReplyFormat


class TagReplies(ReplyFormat):
    pass
