"""A project in a tab of JupyterLab: how it opens, and what it must outlast."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from ipykernel.kernelspec import get_kernel_dict
from jupyter_server.services.kernels.kernelmanager import MappingKernelManager
from playwright.sync_api import expect

import ds_widget as dsw
from tests.browser.harness import Server, until
from tests.browser.lab_page import LabPage


def make(path, word="item"):
    path.parent.mkdir(exist_ok=True)
    items = [f"{word} {n}" for n in range(20)]
    dsw.Project(path, items=items, classes=["bug", "billing", "other"]).close()
    return path


def labels(path):
    with dsw.Project(path) as project:
        return project.annotations()["label"].tolist()


def test_a_double_click_opens_a_project_that_jupyter_never_copies_or_reverts(lab):
    # Were the name pasted into code, this one would break it.
    path = make(lab.folder / 'it\'s "été" {1} 100%.dsw')
    expect(lab.file(path.name).locator('[data-icon="ds-widget:project"]')).to_be_visible()
    fetched = []
    lab.page.on("request", lambda request: fetched.append((request.method, request.url)))
    card = lab.open_project(path.name)
    expect(card.item).to_have_text("item 0")
    expect(lab.tab(path.name).locator('[data-icon="ds-widget:project"]')).to_be_visible()
    lab.answer("1", "2")

    lab.page.evaluate(
        """async () => {
            const { context } = jupyterapp.shell.currentWidget;
            await jupyterapp.commands.execute("docmanager:save");
            await context.createCheckpoint();
            await context.restoreCheckpoint();
            await context.revert();
            await context.saveAs();
        }"""
    )
    expect(lab.page.locator(".jp-toast-message")).to_contain_text("choose Duplicate")
    assert [file.name for file in lab.folder.rglob("*.dsw")] == [path.name]
    calls = [(method, url) for method, url in fetched if "/api/contents/" in url and ".dsw" in url]
    assert {(method, "content=0" in url) for method, url in calls} == {("GET", True)}

    # An answer that is still on its way when the tab closes is saved before the kernel ends.
    kernel = lab.kernel_process()
    card.painted()
    card.root.evaluate(
        """card => {
            card.dispatchEvent(new KeyboardEvent("keydown", { key: "3" }));
            jupyterapp.shell.currentWidget.close();
        }"""
    )
    until(lambda: not lab.kernels() and not kernel.is_running(), "the kernel's end")
    assert labels(path) == ["bug", "billing", "other"]


def test_duplicating_a_project_or_its_folder_while_somebody_writes_gives_a_whole_copy(lab):
    path = make(lab.folder / "work" / "p.dsw")
    with dsw.Project(path) as project:
        project.record(0, worker="ann", label="bug", note="x" * 50_000)

    def write_until(n_copies):
        """Stay in a transaction that has reached the file until Jupyter has read that."""
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.executescript("PRAGMA cache_size = 1; BEGIN; DROP TABLE events")
            db.execute("INSERT INTO blobs VALUES ('', zeroblob(500000))")
            until(lambda: len(list(lab.folder.rglob("*.dsw"))) > n_copies, "the copy")

    for n, (folder, name) in enumerate([(lab.folder, "work"), (path.parent, "p.dsw")], 1):
        lab.command("filebrowser:go-to-path", path=str(folder.relative_to(lab.server.root)))
        lab.file(name).click(button="right")
        if name == "work":  # a folder has no Duplicate
            lab.menu("Copy")
            lab.file(name).click(button="right")
        with ThreadPoolExecutor() as pool:
            writing = pool.submit(write_until, n)
            until(lambda: path.stat().st_size > 400_000, "the writer")
            with lab.page.expect_response(lambda reply: reply.request.method == "POST") as reply:
                lab.menu("Paste" if name == "work" else "Duplicate")
            writing.result()
        assert reply.value.status == 201
    copies = [path.with_name("p-Copy1.dsw"), lab.folder / "work-Copy1" / "p.dsw"]
    assert set(lab.folder.rglob("*.dsw*")) == {path, *copies}
    assert list(map(labels, copies)) == [["bug"], ["bug"]]


def test_two_projects_keep_their_own_keys_and_come_back_after_a_reload(lab):
    first, second = make(lab.folder / "a.dsw", "apple"), make(lab.folder / "b.dsw", "pear")
    lab.open_project("a.dsw")
    lab.answer("1")
    expect(lab.open_project("b.dsw").item).to_have_text("pear 0")
    lab.answer("2")
    lab.tab("a.dsw").click()
    expect(lab.ready_card().item).to_have_text("apple 1")
    lab.answer("3")
    expect(lab.screen.locator(".bqplot").first).to_be_attached()  # the tab knows bqplot

    kernels = sorted(lab.kernels())
    lab.reload()
    expect(lab.ready_card().item).to_have_text("apple 2")
    lab.answer("1")
    assert sorted(lab.kernels()) == kernels
    lab.close_tab("a.dsw")
    until(lambda: len(lab.kernels()) == 1, "one kernel to end")
    lab.tab("b.dsw").click()
    lab.ready_card()
    lab.answer("2")
    assert (labels(first), labels(second)) == (["bug", "other", "bug"], ["billing", "billing"])


def test_a_second_window_and_a_second_view_have_kernels_of_their_own(lab):
    path = make(lab.folder / "p.dsw")
    lab.open_project("p.dsw")
    # A page that another opens starts with a copy of its storage, as a duplicated tab does.
    with lab.page.expect_popup() as popup:
        lab.page.evaluate("address => { open(address); }", lab.server.address_of(path))
    with LabPage(lab.server, lab.folder, popup.value) as other:
        other.ready_card()
        assert len(lab.kernels()) == 2
        other.close_tab("p.dsw")
        until(lambda: len(lab.kernels()) == 1, "one kernel to end")
    lab.menu("File", "New View for Labelling Project")
    expect(lab.page.locator(".dswc-saved", has_text="All saved")).to_have_count(2)
    lab.tab("p.dsw").last.locator(".lm-TabBar-tabCloseIcon").click()
    until(lambda: len(lab.kernels()) == 1, "one kernel to end")
    lab.tab("p.dsw").click()
    lab.ready_card()
    lab.answer("1")
    assert labels(path) == ["bug"]


def test_the_tab_outlasts_each_kind_of_restart_and_loses_no_key(lab):
    path = make(lab.folder / "p.dsw")
    card = lab.open_project("p.dsw")
    [kernel] = lab.kernels()

    def after(restart):
        old = card.root.element_handle()
        restart()
        lab.page.wait_for_function("card => !card.isConnected", arg=old)
        lab.ready_card()
        lab.answer("1")

    def crash():
        lab.kernel_process().suspend()
        card.press("2")
        lab.close_tab("p.dsw")
        lab.page.get_by_role("button", name="Keep open").click()
        lab.tab("p.dsw").click()
        lab.kernel_process().kill()

    def shut_down():
        lab.server.api(f"kernels/{kernel}", "DELETE")
        lab.button("Start it again").click()

    after(lambda: lab.menu("Kernel", "Restart Kernel"))
    after(lambda: lab.server.api(f"kernels/{kernel}/restart", "POST"))
    after(crash)
    after(shut_down)
    assert labels(path) == ["bug", "bug", "billing", "bug", "bug"]


def test_the_tab_follows_its_file_when_that_is_renamed_and_moved(lab):
    make(lab.folder / "old.dsw")
    (lab.folder / "done").mkdir()
    card = lab.open_project("old.dsw")
    lab.answer("1")
    [kernel], old = lab.kernels(), card.root.element_handle()
    rename = "([from, to]) => jupyterapp.serviceManager.contents.rename(from, to)"
    lab.page.evaluate(rename, [f"{lab.folder.name}/{name}" for name in ("old.dsw", "done/new.dsw")])
    lab.page.wait_for_function("card => !card.isConnected", arg=old)
    expect(lab.ready_card().item).to_have_text("item 1")
    lab.answer("2")
    expect(lab.tab("new.dsw")).to_be_visible()
    assert list(lab.folder.rglob("*.dsw")) == [lab.folder / "done" / "new.dsw"]
    assert labels(lab.folder / "done" / "new.dsw") == ["bug", "billing"]
    assert len(lab.kernels()) == 1
    assert lab.kernels() != [kernel]


def test_a_file_that_cannot_be_opened_gets_a_plain_message_and_stays_as_it_is(lab):
    (lab.folder / "notes.dsw").write_text("A workspace of another program.\n" * 40)
    with closing(sqlite3.connect(make(lab.folder / "newer.dsw"))) as db:
        db.execute("PRAGMA user_version = 99")
    for name, cause in {"notes.dsw": "not a ds_widget project", "newer.dsw": "format 99"}.items():
        before = (lab.folder / name).read_bytes()
        lab.file(name).dblclick()
        expect(lab.screen.get_by_role("status")).to_contain_text(f"Opening {name}")
        expect(lab.screen.get_by_role("alert")).to_contain_text(cause)
        assert (lab.folder / name).read_bytes() == before


def test_notebook_7_opens_a_project_in_a_page_of_its_own(server):
    path = make(server.root / "seven" / "p.dsw")
    (path.parent / "t.csv").write_text("text\na\n")
    with LabPage.open(server, path.parent, app="notebook") as files:
        with server.context.expect_page() as opened:
            files.file("p.dsw").dblclick()
        with LabPage(server, path.parent, opened.value) as notebook:
            notebook.ready_card()
            notebook.answer("2")
            assert len(notebook.kernels()) == 1
            assert notebook.our_errors() + files.our_errors() == []
        files.label_these("t.csv")
        expect(files.screen).to_contain_text("1 row")
    assert labels(path) == ["billing"]
    for kernel in files.kernels():
        server.api(f"kernels/{kernel}", "DELETE")


def test_the_kernel_is_the_servers_python_encrypted_and_ends_without_a_browser(browser, tmp_path):
    elsewhere = tmp_path / "data" / "kernels" / "python3" / "kernel.json"
    elsewhere.parent.mkdir(parents=True)
    elsewhere.write_text(json.dumps({"argv": ["false"], "display_name": "Other", "language": "c"}))
    options = ["--TabKernels.grace_seconds=10"]
    encrypts = hasattr(MappingKernelManager, "transport_encryption")
    encrypts &= "supported_encryption" in get_kernel_dict()["metadata"]
    if encrypts:
        options.append("--MappingKernelManager.transport_encryption=required")
    with Server(browser, tmp_path, options=options) as server:
        path = make(server.root / "work" / "p.dsw")
        for module in ("ds_widget", "ipykernel_launcher", "pandas"):
            (path.parent / f"{module}.py").write_text("raise SystemExit")
        with LabPage.open(server, path.parent) as lab:
            assert list(server.api("kernelspecs")["kernelspecs"]) == ["python3"]
            lab.open_project("p.dsw")
            lab.answer("1")
            kernel = lab.kernel_process()
            [connection] = (tmp_path / "runtime").glob("kernel-*.json")
            assert ("curve" in connection.read_text()) == encrypts
        until(lambda: not kernel.is_running(), "the kernel's end")
        until(lambda: not server.api("kernels"), "the server to forget it")
    assert labels(path) == ["bug"]
