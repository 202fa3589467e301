"""Prepares the docstrings for the reference."""

from typing import Any

from griffe import Class, Extension, Object


class Docstrings(Extension):
    def on_instance(self, *, obj: Object, **_: Any) -> None:
        """Fence the examples that end a docstring. Markdown would take them for quotations."""
        if obj.docstring:
            text, prompt, rest = obj.docstring.value.partition("\n>>> ")
            if prompt:
                obj.docstring.value = f"{text}\n```pycon{prompt}{rest}\n```"

    def on_class_members(self, *, cls: Class, **_: Any) -> None:
        """Users only make a kind of question. Its methods are for the rest of the package."""
        if "._kinds." in cls.path:
            for name in set(cls.members) - {"__init__"}:
                cls.del_member(name)
