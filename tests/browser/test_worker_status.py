from playwright.sync_api import expect

from tests.browser.workspace import sign_in
from tests.server_process import Server
from tests.visitor import PASSWORD, Visitor


def test_a_warning_shows_while_no_worker_runs(new_tab, tmp_path, check_accessibility):
    with Server(tmp_path, "web") as server:
        visitor = Visitor(server).create_account()
        tab = new_tab(server)
        tab.goto("/")
        sign_in(tab, password=PASSWORD)
        warning = tab.get_by_text("No worker is running.")
        expect(warning).to_be_visible()
        assert visitor.health() == {"status": "no worker", "workers": 0}
        check_accessibility(tab)

        worker = server.start_worker()
        assert visitor.health() == {"status": "ok", "workers": 1}
        expect(warning).to_be_hidden()

        worker.terminate()
        expect(warning).to_be_visible()
