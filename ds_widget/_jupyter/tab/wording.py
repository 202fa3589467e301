"""The library's errors and notices, for somebody who has buttons and writes no code."""

import re

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_KEYWORDS = "item|worker|workers|label|format|sheet|encoding|classes|questions|columns|media"

# What the screens offer in a keyword's place.
_CONTROLS = {
    r"name (?:another|a) column with item=": "choose another column of ids",
    r"Name the right column with item=": "Choose the right column of ids",
    r"Name the column with (?:\w+=,? ?)+(?<! )": "Choose the columns by hand",
    rf"Say which, as in (?:item|worker|label|sheet)={_QUOTED}": "Choose which",
    r" If these are annotations, import them: that brings their items too\.": (
        " If these are annotations, choose the columns of workers and of labels."
    ),
    r"Map them, as in .* or pass add_classes=True": "Add them to the classes, or mend the file",
    r"declare the classes as dsw\.Tags\(\[.*?\]\)": "make the question one of tags",
    r"(?<=\.) [^.]*\bproject\.question\(.*": " Choose one question first.",
    r"item= should name a column": "choose a column of ids",
    r"Name the field that holds your own ids with item=": "Choose the column of your own ids",
    r"Say which is which with .*merge_classes": "Merge the two, or mend the file",
    r"(?<=\.) (?:Check the path|Choose another path)\.": "",
    r"To join them: merge_classes": "To join them, merge one into the other",
    r"Mend them with edit_items, give the new content new ids, or use another path": (
        "Give the new content new ids"
    ),
    r" ?(?:To make one, give classes=|Give classes to make one)\.": "",
    r"open it with Project\(\)": "give it the ending .dsw and double-click it",
    r",? or choose what the card shows with columns=": ", or hide it under Settings",
    r"choose what the card shows with columns=": "hide it under Settings",
    r"name them with workers=\{.*?\}(?=\. To replace)": (
        "save them under another name, or choose None for the workers"
    ),
    r"pass replace=True": "tick “Replace the answers” under Import",
    r"To keep them, use merge_classes; to lose them, pass withdraw=True": "Remove it again",
    r"To choose the columns, call set_display\(.*?\)": "You can choose them under Display",
    r"call project\.mark_as_(\w+)\(.*?\)": r"click “Is a \1” under Settings, Workers",
    r" To show it, add the items before you import\.": "",
    rf"give encoding=(?:, such as {_QUOTED})?": "choose its encoding",
}
_SENTENCES = re.compile(rf"(?:(?<!\w){_QUOTED}|[^.]|\.(?! [A-Z]))+\.? ?")
_CODE = re.compile(rf"\b(?:{_KEYWORDS})=|\bdsw\.[A-Z]|\bproject\.\w+\(| --[a-z]")


def without_code(message: str) -> str:
    """Name the control in place of a keyword, and drop the advice that only code can follow.

    >>> without_code("Rows 2 and 3 have one id. Mend that, or name another column with item=.")
    'Rows 2 and 3 have one id. Mend that, or choose another column of ids.'
    >>> without_code("It has no workers. If it is one person, name them with workers={None: 'a'}.")
    'It has no workers.'
    """
    for keyword, control in _CONTROLS.items():
        message = re.sub(keyword, control, message)
    cause, *advice = _SENTENCES.findall(message) or [""]
    kept = [each for each in advice if not _CODE.search(re.sub(_QUOTED, "", each))]
    return "".join([cause, *kept]).strip()
