"""Asks an LLM for classes."""

from ds_widget._kinds.replies import ReplyFormat


class ClassReplies(ReplyFormat):
    pass
