"""The card in a page, as a worker uses it."""

from playwright.sync_api import expect

# Notes, in each frame, the item that it paints; and for each key, the item painted last.
WITNESS = """card => {
    const item = card.querySelector(".dswc-item");
    const witness = (window.witness = { painted: null, keys: [] });
    const frame = () => {
        witness.painted = item.textContent;
        if (card.isConnected) requestAnimationFrame(frame);
    };
    frame();
    const note = ({ key }) => witness.keys.push([witness.painted, key]);
    card.addEventListener("keydown", note, { capture: true });
}"""


class CardPage:
    def __init__(self, notebook, index=None):
        """The card in a cell or, without an `index`, the one that is in sight."""
        self.notebook = notebook
        page = notebook.page
        cell = page if index is None else page.locator(".jp-Cell").nth(index)
        self._find(page, cell.locator(".dsw-card:visible" if index is None else ".dsw-card"))

    def _find(self, page, root):
        self.page, self.root = page, root
        self.item = self.root.locator(".dswc-item")
        self.saved = self.root.locator(".dswc-saved")
        self.alert = self.root.get_by_role("alert")
        self.classes = self.root.locator(".dswc-class-name:not(td *)")

    @classmethod
    def show(cls, notebook, index, source=None):
        """Run a cell, and click the card that it shows."""
        notebook.run(index, source)
        return cls(notebook, index).click()

    def click(self):
        expect(self.saved).not_to_be_empty()
        self.root.click(position={"x": 8, "y": 8})
        return self

    def painted(self):
        """Wait until what the card shows now has been on screen."""
        self.page.wait_for_function(
            """card => !card.querySelector(".dswc-loading")
                && !card.querySelector(".dswc-item").textContent.startsWith("Waiting for")
                && [...card.querySelectorAll("img")].every(image => image.complete)
                && [...card.querySelectorAll("audio, video")].every(player => player.readyState)""",
            arg=self.root.element_handle(),
        )
        self.page.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )

    def press(self, *keys):
        """Press keys wherever the focus is, each after looking at the card."""
        for key in keys:
            self.painted()
            self.page.keyboard.press(key)

    def burst(self, keys):
        """Press a key in every frame. Return the item that was on screen for each, with the key."""
        self.painted()
        self.root.evaluate(WITNESS)
        for key in keys:
            self.page.keyboard.press(key)
            self.page.evaluate("new Promise(requestAnimationFrame)")
        return self.page.evaluate("witness.keys")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def answers(self, columns=("item_id", "label")):
        """Wait until all is saved, and return the rows of `project.annotations()`."""
        expect(self.saved).to_have_text("All saved")
        return self.notebook.evaluate(f"project.annotations()[{list(columns)}].values.tolist()")
