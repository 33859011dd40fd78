"""The REST API of a real server, as a signed-in browser would call it."""

import json
import re
import secrets
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from tests.processes import wait_for

PASSWORD = "long and odd"


class Visitor:
    def __init__(self, server):
        self.server = server
        self.cookies = HTTPCookieProcessor()
        self.open = build_opener(ProxyHandler({}), self.cookies).open

    def submit(self, url, **fields):
        form = self.open(url).read().decode()
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', form)[1]
        self.open(url, urlencode({**fields, "csrfmiddlewaretoken": token}).encode()).close()
        return self

    def create_account(self):
        link = self.server.first_account_link
        return self.submit(link, username="ada", password1=PASSWORD, password2=PASSWORD)

    def sign_in(self):
        return self.submit(f"{self.server.url}/sign-in/", username="ada", password=PASSWORD)

    def request(self, path, method="GET", body=None, headers=()):
        token = next(c.value for c in self.cookies.cookiejar if c.name == "csrftoken")
        headers = {"X-CSRFToken": token, "Content-Type": "application/json", **dict(headers)}
        return self.open(Request(f"{self.server.url}/api/v1/{path}", body, headers, method=method))

    def api(self, path, method="GET", **body):
        sent = None if method == "GET" else json.dumps(body).encode()
        return json.loads(self.request(path, method, sent).read() or "null")

    def upload(self, path, name, raw, part="files", **fields):
        boundary = secrets.token_hex()
        start = f"--{boundary}\r\nContent-Disposition: form-data; name="
        head = "".join(f'{start}"{key}"\r\n\r\n{value}\r\n' for key, value in fields.items())
        head += f'{start}"{part}"; filename="{name}"'
        parts = [f"{head}\r\n\r\n".encode(), raw, f"\r\n--{boundary}--\r\n".encode()]
        headers = {
            "Content-Type": f"multipart/form-data; boundary={boundary}",
            "Content-Length": str(sum(map(len, parts))),
        }
        return json.loads(self.request(path, "POST", parts, headers).read() or "null")

    def health(self):
        return json.load(self.open(f"{self.server.url}/healthz"))

    def job(self, job):
        return self.api(f"jobs/{job['id']}/")

    def finished(self, job, seconds=120):
        wait_for(lambda: self.job(job)["finished_at"], seconds)
        return self.job(job)

    def run(self, page_set):
        """Publishes the draft, and starts a run on all the pages."""
        self.api(f"page-sets/{page_set['id']}/versions/", "POST")
        return self.api(f"page-sets/{page_set['id']}/runs/", "POST")

    def table(self, run):
        """The lines of the run's CSV, once it has succeeded."""
        job = self.finished(run["job"])
        assert job["state"] == "succeeded", job
        return self.request(f"runs/{run['id']}/records.csv").read().splitlines()

    def sample(self):
        """The page set of a new sample project, once it is learnt."""
        page_set = self.api("projects/sample/", "POST")
        job = self.finished(page_set["latest_job"])
        assert job["state"] == "succeeded", job
        return page_set
