"""The table of items in a page."""

from playwright.sync_api import expect


class TablePage:
    def __init__(self, notebook, index):
        self.notebook = notebook
        self.page = notebook.page
        self.root = self.page.locator(".jp-Cell").nth(index).locator(".dsw-browser")
        self.grid = self.root.get_by_role("grid")
        self.rows = self.grid.locator("tbody tr")
        self.ids = self.grid.locator(".dswb-open")
        self.search = self.root.get_by_role("searchbox")
        self.dialog = self.root.locator(".dswb-dialog")

    @classmethod
    def show(cls, notebook, index, source=None):
        """Run a cell, and wait for the rows of the table that it shows."""
        notebook.run(index, source)
        table = cls(notebook, index)
        expect(table.rows.first).to_be_visible()
        return table

    def click(self, *names):
        for name in names:
            self.root.get_by_role("button", name=name, exact=True).click()

    def choose(self, menu, option):
        self.root.get_by_role("combobox", name=menu, exact=True).select_option(label=option)

    def tick(self, item_id, **options):
        self.root.get_by_role("checkbox", name=f"Select {item_id}", exact=True).click(**options)

    def press(self, *keys):
        """Press keys wherever the focus is."""
        for key in keys:
            self.page.keyboard.press(key)
