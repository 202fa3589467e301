from hypothesis import given, settings
from hypothesis import strategies as st

from ds_widget._state.answer_table import AnswerTable

few = st.integers(0, 3)


def filled(steps, link):
    table = AnswerTable()
    for _ in range(4):
        table.add_worker()
    for row, (item, worker, seconds, retracts) in enumerate(steps):
        table.extend([row], [item], [worker], [0], [0.0], [seconds or float("nan")], [seconds == 1])
        if retracts is not None and retracts <= row:
            table.retract(row - retracts)
        link(table, row)
    table.link()
    by_item = [table.rows_on(item) for item in range(4)]
    paces = str([table.pace(worker) for worker in range(4)])
    return list(table.current), table.count, by_item, table.answered_here, paces


@settings(max_examples=60)
@given(st.lists(st.tuples(few, few, few, st.none() | st.integers(0, 6)), max_size=30), few)
def test_linking_all_rows_at_once_equals_linking_them_one_by_one(steps, when):
    def mixed(table, row):
        if row % 7 == when:
            table._link_all()

    assert filled(steps, mixed) == filled(steps, lambda table, row: table.link())
