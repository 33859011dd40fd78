"""A project with some of everything, and the address of each operation of the API within it."""

from django.contrib.auth.models import User

from studio.annotations.models import Assignment, Opinion
from studio.changes import intake
from studio.jobs.serializers import JobSerializer
from studio.runs.models import Result
from studio.schedules.models import Cursor
from studio.sources.models import Source
from tests.api_client import sample_jsonl
from tests.repair.redesign import redesigned
from tests.runs.batches import later


def furnish(api, page_set, annotator):
    """`page_set` has the sample pages. Gives it annotations, a history, runs and proposals."""
    shop, project = f"page-sets/{page_set.pk}", f"projects/{page_set.project_id}"
    api.import_annotations(shop, sample_jsonl(8))
    api.run_job(f"{shop}/learn/")
    pages = api.all(f"{shop}/pages/")
    annotator.put(f"pages/{pages[0]['id']}/opinion/", records=[{"title": ["Emma"]}])
    api.post(f"{shop}/assignments/", user=annotator.get("me/")["id"], count=2)

    source = api.get(f"pages/{pages[0]['id']}/source/")["source"]
    start = source.index("<title>") + len("<title>")
    heading = {"start": start, "end": source.index("</title>")}
    own = {"currency": "GBP", "value_map": [["*", ""]]}
    api.patch(f"{shop}/draft/", site_changes={"title": own})
    api.post(f"{shop}/draft/picks/", page=pages[0]["id"], field="heading", right=heading)
    api.post(f"{shop}/draft/undo/")  # Deletes the field, which redo brings back.

    api.post(f"{shop}/versions/", note="The first")
    api.finish(api.post(f"{shop}/runs/")["job"])
    batch = api.upload(page_set, {**later(redesigned), "later/shop.css": b"p {color: teal}"})
    api.finish(api.post(f"{shop}/runs/", batch=batch["batch"])["job"])
    for job in ("repair", "proposal"):
        assert api.run_job(f"{shop}/{job}/")["state"] == "succeeded"
    version = page_set.versions.get()
    page_set.older_designs.create(field_names=version.field_names, file=version.file)
    api.post(f"{project}/invitations/", role="viewer")
    api.put(f"{shop}/site/", runs_on_upload=True)
    api.put(f"{project}/key/", fields=["title"])
    api.finish(JobSerializer(intake.start(page_set)).data)
    api.put(f"{project}/kind/", file='[fields.title]\nwords = ["title"]')
    api.post("tokens/", name="mine")
    source = Source.objects.create(page_set=page_set, addresses=[])  # So it can fetch nothing.
    source.fetches.create().batches.add(batch["batch"])
    page_set.follows.create(field=page_set.project.fields.first(), target=page_set)
    api.post(f"{project}/schedules/", when="daily", page_sets=[page_set.pk], is_paused=True)
    api.post(f"{project}/destinations/", kind="address", is_paused=True)
    api.put(f"{project}/lifetimes/", capture_days=30, run_days=None)
    update = page_set.updates.create(state="held", finished_at=version.created_at)
    update.runs.add(page_set.runs.first())
    Cursor.objects.create(page_set=page_set, site="Shop", delivered_at=version.created_at)


def ids_in(project):
    """By the first word of a route, the id of the project's first such thing."""
    page_set = project.page_sets.earliest("pk")
    page, batch = page_set.pages.first(), page_set.batches.earliest("pk")
    run, owner = page_set.runs.earliest("pk"), project.memberships.filter(role="owner").first()
    things = {
        "accounts": User.objects.filter(memberships__project=project),
        "annotation-steps": page_set.annotation_steps,
        "arrivals": batch.upload.arrivals,
        "assignments": Assignment.objects.filter(page__page_set=page_set),
        "destinations": project.destinations,
        "fetches": page_set.source.fetches,
        "fields": project.fields,
        "follows": page_set.follows,
        "invitations": project.invitations,
        "opinions": Opinion.objects.filter(page__page_set=page_set),
        "results": Result.objects.filter(run=run),
        "schedules": project.schedules,
        "tokens": owner.user.tokens,
        "updates": page_set.updates,
        "versions": page_set.versions,
    }
    return {
        **{
            name: rows.order_by("pk").values_list("pk", flat=True).first() or 0
            for name, rows in things.items()
        },
        "batches": batch.pk,
        "jobs": run.job_id,
        "members": owner.pk,
        "page-sets": page_set.pk,
        "pages": page.pk,
        "projects": project.pk,
        "runs": run.pk,
        "uploads": batch.upload_id,
    }


def add_arrival(project):
    """Only an upload that waits to be sorted has these."""
    batch = project.page_sets.earliest("pk").batches.earliest("pk")
    page = batch.pages.first()
    batch.upload.arrivals.create(number=0, name="a.html", blob=page.blob, size=page.size)


def operations_of(api):
    """Each as (method, route, the schema's description)."""
    for route, methods in api.client.get("/api/v1/schema/?format=json").json()["paths"].items():
        for method, operation in methods.items():
            yield method, route.removeprefix("/api/v1/"), operation


def operations_in(api, project):
    """Each as (method, route, path, the schema's description)."""
    ids = ids_in(project)
    for method, route, operation in operations_of(api):
        yield method, route, route.format(id=ids.get(route.split("/")[0])), operation


def readings(api, project):
    """The path of everything that can be read, by its route."""
    return {
        route: path + ("?old=1" if _needs_a_query(operation) else "")
        for method, route, path, operation in operations_in(api, project)
        if method == "get"
    }


def _needs_a_query(operation):
    return any(p["in"] == "query" and p.get("required") for p in operation.get("parameters", ()))
