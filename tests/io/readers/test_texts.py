"""Files of items that have one text a line, no header, or quotes that quote nothing."""

import random

import pytest

import ds_widget as dsw
from tests.io.readers.samples import as_file, noticed

TEXTS = [
    "We waited an hour for the soup.",
    '"Fresh daily" is a stretch.',
    "Nice, but pricey",
    "Good food, slow service",
    '"We are closed, he said.',
    'Come back later."',
    '"Never again."',
    "@user 1,000 times no; #fail | sad",
    "Meh",
    "Total",
]


@pytest.mark.parametrize("seed", range(30))
def test_each_line_of_a_text_file_is_an_item_as_it_stands(seed, tmp_path):
    rng = random.Random(seed)
    texts = rng.choices(TEXTS, k=rng.randint(1, 8))
    (tmp_path / "a.txt").write_bytes(rng.choice(["\n", "\r\n", "\n\n"]).join(texts).encode())
    items, notices = noticed(dsw.read_items, tmp_path / "a.txt")
    assert items["text"].to_dict() == dict(enumerate(texts))
    assert "first row is an item" in notices


@pytest.mark.parametrize("texts", [TEXTS[:2], TEXTS[:4], ["Kind staff, fair prices!", *TEXTS[2:4]]])
def test_sentences_are_told_from_a_table_whatever_the_file_is_called(texts):
    assert noticed(dsw.read_items, as_file("\n".join(texts)))[0]["text"].tolist() == texts


@pytest.mark.parametrize(
    "content",
    [
        "text\nHi\nYo\n",
        "My reviews\n\ntext\nHi\n   \nYo\n",
        "sep=,\ntext\nHi\nYo\n",
        "# By: Ann\n# On: Monday\ntext\nHi\nYo\n",
        "id,text\n1,Hi\n2,Yo\n",
        "nr\tZeile\n1\tHi\n2\tYo\n",
        "a,b\n1,Hi\n2,Yo\n",
    ],
)
def test_a_text_file_may_hold_a_table(content, tmp_path):
    (tmp_path / "a.txt").write_text(content)
    assert noticed(dsw.read_items, tmp_path / "a.txt")[0].iloc[:, -1].tolist() == ["Hi", "Yo"]


def test_a_first_line_that_was_taken_for_a_name_is_told():
    items, notices = noticed(dsw.read_items, as_file("Meh\nNever again.\n"))
    assert list(items) == ["Meh"]
    assert "'Meh', was read as the column's name" in notices


def test_a_table_of_items_with_no_header_keeps_its_first_row():
    items, _ = noticed(dsw.read_items, as_file("7\tWe left early.\n8\tIt was noon.\n"), item=0)
    assert items.iloc[:, 0].to_dict() == {7: "We left early.", 8: "It was noon."}


def test_stray_quotes_swallow_no_rows_unsaid():
    content = 'id\ttext\n1\t"We are closed.\n2\tIt was noon.\n3\tCome later."\n4\tWe left.\n'
    assert dsw.read_items(as_file(content))["text"][3] == 'Come later."'
    assert "look like rows" in noticed(dsw.read_items, as_file(content.replace("\t", ",")))[1]


@pytest.mark.parametrize("separator", ",\t")
def test_a_quoted_text_may_have_several_lines(separator):
    content = 'id;text\n1;"Dear Ann,\nthanks, and bye"\n2;"Hi\nwell, no"\n'.replace(";", separator)
    items, notices = noticed(dsw.read_items, as_file(content))
    assert (items["text"][2], notices) == ("Hi\nwell, no", "")
