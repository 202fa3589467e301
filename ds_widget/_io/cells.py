"""What one cell means. The kinds of question need that too, so it lives in `_base`."""

from ds_widget._base.cells import id_key, is_true, name_key, nested, number, plain, ticked, word

__all__ = ["id_key", "is_true", "name_key", "nested", "number", "plain", "ticked", "word"]
