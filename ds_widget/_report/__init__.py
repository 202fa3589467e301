"""One self-contained HTML page about a project, for people who do not open notebooks."""

from importlib.resources import files
from pathlib import Path

from ds_widget._base.files import PathLike, as_path, atomic_write
from ds_widget._base.wording import percent, sureness
from ds_widget._state.session import Session


def render(session: Session) -> bytes:
    """Return the page. It has no script, loads nothing, and shows users' text as text."""
    import jinja2

    from ds_widget._report.figures import figures

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"percent": percent, "sureness": sureness, "count": "{:,}".format}
    template, style = (
        files(__name__).joinpath(n).read_text("utf-8") for n in ("page.html", "page.css")
    )
    page = environment.from_string(template).render(style=style, **figures(session))
    return page.encode(errors="replace")


def write_report(session: Session, path: PathLike) -> Path:
    """Write the page."""
    with atomic_write(path) as file:
        file.write(render(session))
    return as_path(path)
