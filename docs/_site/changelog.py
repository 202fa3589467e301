"""Brings the changelog, which lies beside this folder, into the site."""

from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files


def on_files(files: Files, config: Any) -> None:
    text = (Path(config.docs_dir).parent / "CHANGELOG.md").read_text("utf-8")
    files.append(File.generated(config, "CHANGELOG.md", content=text.replace("](docs/", "](")))


def on_page_markdown(markdown: str, **_: Any) -> str:
    return markdown.replace("](../CHANGELOG.md", "](CHANGELOG.md")
