"""One self-contained HTML page about a project, for people who do not open notebooks."""

from pathlib import Path

from ds_widget._base.files import PathLike, as_path, atomic_write
from ds_widget._base.wording import coefficient, percent, sureness
from ds_widget._model.audit.quality import ends
from ds_widget._state.session import Session
from ds_widget._work.results.overwriting import check_target

_FILTERS = {
    "coefficient": coefficient,
    "count": "{:,}".format,
    "ends": ends,
    "percent": percent,
    "sureness": sureness,
}


def render(session: Session) -> bytes:
    """Return the page. It has no script, loads nothing, and shows users' text as text."""
    import jinja2

    from ds_widget._views.report.figures import project_figures, question_figures

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= _FILTERS
    part = environment.get_template("question.html")
    questions = [question_figures(each) for each in session.questions().values()]
    questions = [figures | {"html": part.render(figures)} for figures in questions]
    page = environment.get_template("page.html").render(
        project_figures(session), questions=questions
    )
    return page.encode(errors="replace")


def write_report(session: Session, path: PathLike) -> Path:
    """Write the page."""
    check_target(session, path)
    with atomic_write(path) as file:
        file.write(render(session))
    return as_path(path)
