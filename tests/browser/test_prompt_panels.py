"""Comparing two prompts and editing the guidelines, on the dashboard."""

from playwright.sync_api import expect

SETUP = """
import ds_widget as dsw, pandas as pd
from ds_widget import demo

tickets = demo.tickets()
project = dsw.Project.in_memory(items=tickets["text"], classes=demo.CLASSES)
for n, (item, label) in enumerate(tickets["model_label"].head(60).items()):
    project.record(item, worker="ann", label=label)
    project.record(item, worker="bob", label=label if n % 5 else "bug")
    if n < 40:
        project.set_gold(item, label)
project.try_model(lambda text: "bug\\nIt is <b>always</b> a bug.", worker="v1")
project.try_model(lambda text: "billing" if "charge" in text else "bug", worker="v2")
project.dashboard()
"""


def test_a_versions_mistakes_are_listed_and_the_guidelines_are_edited(open_notebook):
    notebook = open_notebook(SETUP, viewport=(1400, 3600))
    notebook.run_all()
    models, confused = (notebook.page.locator(f".dsw-{name}") for name in ("models", "confused"))
    models.locator(".dsw-row").filter(has_text="v1").click()
    expect(models).to_contain_text("It is <b>always</b> a bug.")
    models.get_by_role("button", name="Against v2").click()
    expect(models).to_contain_text("v1 and v2 differ on")

    confused.get_by_role("button", name="Edit the guidelines").click()
    confused.get_by_label("Guidelines").press_sequentially("Money is billing.")
    confused.get_by_role("button", name="Save").click()
    expect(confused).to_contain_text("The guidelines are saved.")
    assert notebook.evaluate("project.guidelines") == "Money is billing."
    expect(notebook.page.locator(".dsw-history")).to_contain_text("Guidelines or a prompt changed")
    assert notebook.our_errors() == []
