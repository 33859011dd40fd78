"""`python -m tests.bench.support.fetch_job SITEMAP`: a worker's part in one fetch."""

import sys

import django

from studio.celery import app


def main(address):
    django.setup()
    from django.contrib.auth.models import User

    from studio.projects.services import create_project
    from studio.sources import fetching, services, tasks

    user = User.objects.create(username="ada")
    page_set = create_project(user, "Shop").page_sets.create(name="Shop")
    source = services.set_source(page_set, user, addresses=[address], max_pages=100_000)
    fetch = fetching.start(source, user)
    source.fetches.update(author=None)  # So no learning is queued, for the fetch to give way to.
    while fetch.state != "succeeded":
        assert not fetch.job.error, fetch.job.error
        app.tasks[tasks.fetch.name](fetch.job_id)
        fetch.job.refresh_from_db()
    fetch.refresh_from_db()
    assert page_set.pages.count() == fetch.known


if __name__ == "__main__":
    main(sys.argv[1])
