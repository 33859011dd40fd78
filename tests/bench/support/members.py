"""Simulated members, who work on a page set for as long as the context lasts."""

import random
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from tests.visitor import PASSWORD, Visitor

PAUSE_SECONDS = (1, 2)


class Members:
    """Has `seconds`, each request's time by its kind, and `errors`."""

    def __init__(self, owner, project, page_set, run, count):
        self.seconds, self.errors = defaultdict(list), []
        self._set, self._run = f"page-sets/{page_set}", f"runs/{run}"
        self._field = owner.api(f"projects/{project}/fields/")["results"][0]["name"]
        pages = [page["id"] for page in owner.api(f"{self._set}/pages/?limit=1000")["results"]]
        self._members = []
        for number in range(count):
            link = owner.api(f"projects/{project}/invitations/", "POST", role="editor")["link"]
            account = {"username": f"member{number}", "password1": PASSWORD, "password2": PASSWORD}
            visitor = Visitor(owner.server).submit(link, **account)
            self._members.append((visitor, pages[number::count], random.Random(number)))
        self._done, self._pool = threading.Event(), ThreadPoolExecutor(count)

    def __enter__(self):
        self._working = [self._pool.submit(self._work, *member) for member in self._members]
        return self

    def __exit__(self, *exception):
        self._done.set()
        for each in self._working:
            each.result()
        self._pool.shutdown()

    def _work(self, visitor, pages, chance):
        pause = chance.uniform(0, PAUSE_SECONDS[1])
        for page in pages:
            actions = list(self._actions(visitor, page, chance).items())
            for kind, action in chance.sample(actions, len(actions)):
                if self._done.wait(pause):
                    return
                start, pause = time.monotonic(), chance.uniform(*PAUSE_SECONDS)
                try:
                    action()
                except OSError as error:
                    self.errors.append((kind, error))
                self.seconds[kind].append(time.monotonic() - start)

    def _actions(self, visitor, page, chance):
        def reading(path):
            return lambda: visitor.request(path).read()

        records = [{self._field: ["A value"]}]
        return {
            "the page set": reading(f"{self._set}/"),
            "the list of pages": reading(f"{self._set}/pages/?offset={chance.randrange(1000)}"),
            "a page's preview": reading(f"pages/{page}/preview/"),
            "a page's records": reading(f"pages/{page}/records/"),
            "the draft's table": reading(f"{self._set}/records/?limit=10"),
            "saving an annotation": lambda: visitor.api(
                f"pages/{page}/annotation/", "PUT", records=records
            ),
            "the runs": reading(f"{self._set}/runs/"),
            "a run's records": reading(f"{self._run}/records/?offset={chance.randrange(1000)}"),
            "a search of a run": reading(f"{self._run}/records/?search={chance.randrange(1000)}"),
        }
