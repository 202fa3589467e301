"""The reasons why a reply that has arrived is no answer."""

from ds_widget._base.errors import InputError


class Refusal(InputError):
    """The model declined, or returned nothing."""


class CutOff(InputError):
    """The reply ends before its answer does."""

    def __init__(self, sign: str) -> None:
        super().__init__(f"The reply was cut off: {sign}. Allow the model more tokens.")


class Unclear(InputError):
    """The reply holds a label, but does not commit to it."""
