"""Drop-in replacements for other libraries' classes."""

from ds_widget.compat import crowdkit

__all__ = ["crowdkit"]
