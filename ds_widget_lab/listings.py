"""Keeps the short-lived files of a project out of Jupyter's file browser.

If a file vanishes while Jupyter lists its folder, the whole listing fails. The file browser then
leaves the folder and opens a dialog, which takes the keys from the card. SQLite makes and removes
a journal for every answer.
"""

from jupyter_server.services.contents.manager import ContentsManager

_JOURNALS = [f"*.{ending}-journal" for ending in ("dsw", "db", "sqlite", "sqlite3")]
_DRAFT = f"*.{'[0-9a-f]' * 8}.part"  # of a backup, as in ds_widget/_state/store/copying.py


def hide_short_lived_files(contents: ContentsManager) -> None:
    """Add them to the names that are not listed, which Jupyter passes over before it looks."""
    contents.hide_globs = [*contents.hide_globs, *_JOURNALS, _DRAFT, f"{_DRAFT}-journal"]
