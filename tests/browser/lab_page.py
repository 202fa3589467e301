"""JupyterLab with the plugin, as somebody uses it who writes no code."""

import psutil
from playwright.sync_api import expect

from tests.browser.card_page import CardPage
from tests.browser.harness import JupyterPage


class LabPage(JupyterPage):
    """A page whose file browser shows `folder`. `screen` is the plugin's tab that is in sight."""

    def __init__(self, server, folder, page):
        super().__init__(page)
        self.server = server
        self.folder = folder
        self.screen = page.locator(".dsw-lab:visible")
        self.card = CardPage(self)

    @classmethod
    def open(cls, server, folder, *, app="lab", **options):
        options = {"subshells": True, "viewport": (1280, 720)} | options  # as Jupyter comes
        lab = cls(server, folder, server.new_page(**options))
        lab.page.goto(server.address_of(folder, app))
        lab.wait_until_ready()
        expect(lab.page.locator(".jp-FileBrowser-crumbs")).to_contain_text(folder.name)
        return lab

    def wait_until_ready(self):
        self.page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def reload(self):
        """Load the page again, once Jupyter has stored its layout with the current tab."""
        self.page.wait_for_function("jupyterapp.shell.currentWidget")
        self.page.wait_for_timeout(1500)  # Jupyter stores it after a pause, and does not say when
        self.page.reload()
        self.wait_until_ready()

    def file(self, name):
        self.command("filebrowser:refresh")
        text = self.page.get_by_text(name, exact=True)
        return self.page.locator(".jp-DirListing-item").filter(has=text)

    def tab(self, name):
        return self.page.locator("#jp-main-dock-panel .lm-TabBar-tab").filter(has_text=name)

    def close_tab(self, name):
        self.tab(name).locator(".lm-TabBar-tabCloseIcon").click()

    def menu(self, *labels):
        """Click through a menu of the menu bar, or through the context menu that is open."""
        for label in labels:
            items = self.page.locator(".lm-MenuBar-itemLabel, .lm-Menu-itemLabel")
            items.get_by_text(label, exact=True).last.click()

    def label_these(self, name):
        self.file(name).click(button="right")
        self.menu("Label these…")

    def create_project(self, worker="ann"):
        """Finish the set-up screen, and return the card of the tab that takes its place."""
        self.screen.get_by_label("Your name").fill(worker)
        self.button("Create the project").click()
        expect(self.page.locator(".dsw-setup")).to_have_count(0)
        return self.ready_card()

    def button(self, name):
        return self.screen.get_by_role("button", name=name, exact=True)

    def open_project(self, name, worker="ann"):
        self.file(name).dblclick()
        expect(self.tab(name)).to_contain_class("lm-mod-current")
        return self.ready_card(worker)

    def ready_card(self, worker="ann"):
        """Wait, without a click, until the card takes keys. Give a name if it asks for one."""
        expect(self.card.saved).not_to_be_empty()
        expect(self.card.root).to_be_focused()
        name = self.card.root.get_by_label("Your name")
        if name.is_visible():
            self.page.keyboard.type(f"{worker}\n")
            expect(name).to_be_hidden()
        return self.card

    def answer(self, *keys):
        """Press keys, and wait until the answers are saved."""
        self.card.press(*keys)
        expect(self.card.saved).to_have_text("All saved")

    def kernels(self):
        """Return the ids of the tabs' kernels that run in `folder`."""
        inside = f"{self.folder.name}/"
        sessions = self.server.api("sessions")
        ours = [each for each in sessions if each["kernel"]["name"] == "ds-widget"]
        return [each["kernel"]["id"] for each in ours if each["path"].startswith(inside)]

    def kernel_process(self):
        """Return the process of the only such kernel. Its connection file is named by its id."""
        [kernel] = self.kernels()
        running = psutil.Process().children(recursive=True)
        return next(p for p in running if kernel in str(p.as_dict(["cmdline"])))
