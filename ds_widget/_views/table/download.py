"""Some items as a file for the browser to save."""

import io
from collections.abc import Sequence

from ds_widget._aggregate.tables import exports
from ds_widget._base.ids import Id
from ds_widget._io.writers import write_csv
from ds_widget._state.session import Session
from ds_widget._work.items.preparing import item_codes
from ds_widget._work.results.estimate_tables import EstimateTables
from ds_widget._work.results.tables import items


def csv_of(session: Session, ids: Sequence[Id], columns: list[str] | None) -> bytes:
    """Return those rows of `export(table="items")`, with only the chosen `columns` of the items."""
    with session.reading() as state:
        item_codes(state, ids)  # removed items are in no table
    consensus, content = EstimateTables(session).consensus(), items(session)
    shown = content if columns is None else content.filter(columns, axis=1)
    file = io.BytesIO()
    write_csv(exports.flat(exports.with_items(consensus.loc[list(ids)], shown)), file)
    return file.getvalue()
