from studio.activity.services import record


def test_the_log_is_newest_first_and_outlives_users_and_page_sets(project, page_set, owner):
    record(project, owner, "renamed", "Renamed the project to Books")
    record(project, owner, "uploaded", "Added 3 pages to Shop", page_set)
    assert [(entry.verb, entry.user, entry.page_set) for entry in project.activities.all()] == [
        ("uploaded", owner, page_set),
        ("renamed", owner, None),
        ("created_project", owner, None),
    ]

    page_set.delete()
    owner.delete()
    entry = project.activities.first()
    assert (entry.summary, entry.user, entry.page_set) == ("Added 3 pages to Shop", None, None)
