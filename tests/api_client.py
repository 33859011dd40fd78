"""The REST API in few words, for tests that run in Django's own process."""

import io
import json
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from studio.celery import app
from studio.samples import sample_annotations

MOST_TURNS = 100


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, raw in files.items():
            archive.writestr(name, raw)
    return buffer.getvalue()


def sample_jsonl(count=None):
    lines = ({"page": a.page, "records": a.records} for a in sample_annotations()[:count])
    return "\n".join(map(json.dumps, lines)).encode()


class Api:
    """Each call checks the answer's status: `expect`, or any success."""

    def __init__(self, client):
        self.client = client

    def elsewhere(self):
        """The same session on another web application, as after a restart."""
        other = type(self.client)()
        other.cookies = self.client.cookies
        return Api(other)

    def call(self, method, path, body=None, expect=None, format="json"):
        options = {} if method == "get" else {"format": format}
        response = getattr(self.client, method)(f"/api/v1/{path}", body, **options)
        content = response.getvalue()
        status = response.status_code
        assert status == expect if expect else status < 300, (status, content)
        is_json = response.get("Content-Type") == "application/json" and not response.streaming
        return json.loads(content) if is_json else content

    def get(self, path, expect=None, **query):
        return self.call("get", path, query, expect)

    def all(self, path, **query):
        return self.get(path, limit=200, **query)["results"]

    def post(self, path, expect=None, **body):
        return self.call("post", path, body, expect)

    def put(self, path, expect=None, **body):
        return self.call("put", path, body, expect)

    def patch(self, path, expect=None, **body):
        return self.call("patch", path, body, expect)

    def delete(self, path):
        return self.call("delete", path, expect=204)

    def upload(self, page_set, files, expect=None):
        body = {
            "files": [SimpleUploadedFile(name, raw) for name, raw in files.items()],
            "paths": list(files),
        }
        return self.call("post", f"page-sets/{page_set.pk}/upload/", body, expect, "multipart")

    def import_annotations(self, page_set_path, raw, expect=None):
        body = {"file": SimpleUploadedFile("annotations", raw)}
        return self.call("post", f"{page_set_path}/annotations/import/", body, expect, "multipart")

    def finish(self, job):
        """Do what a worker would. tests/server has the tests with a real one."""
        app.loader.import_default_modules()
        for _ in range(MOST_TURNS):  # A job in chunks gives way when another is queued.
            app.tasks[job["kind"]](job["id"])
            job = self.get(f"jobs/{job['id']}/")
            if job["finished_at"]:
                break
        return job

    def run_job(self, path, **body):
        return self.finish(self.post(path, expect=202, **body))
