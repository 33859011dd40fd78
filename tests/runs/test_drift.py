from studio.jobs.models import Job
from tests.runs.batches import (
    ERROR_PAGE,
    PAGES,
    later,
    with_one_year,
    with_words_for_years,
    without_prices,
)


def pages_of(api, run, finding):
    return [page["page_name"] for page in api.all(f"runs/{run['id']}/records/", finding=finding)]


def health(api, project):
    return api.all(f"projects/{project.pk}/health/")[0]


def test_an_unchanged_batch_has_not_drifted(api, version, run_on):
    run = run_on(later())
    assert run["drift"] == []
    assert run["measures"]["run"] == run["measures"]["baseline"]
    headers = api.client.get(f"/api/v1/runs/{run['id']}/records.csv").headers
    assert "Studio-Drifted-Runs" not in headers
    assert "shop-run-1.csv" in headers["Content-Disposition"]


def test_a_finding_names_the_field_the_amount_and_the_pages(api, version, run_on):
    changed = later(without_prices)
    run = run_on(changed | later(folder="same"))
    [finding] = [each for each in run["drift"] if each["field"]]
    assert (finding["field"], finding["before"], finding["after"]) == ("price", 0, 0.5)
    assert set(finding["example_pages"]) < set(changed)
    assert pages_of(api, run, run["drift"].index(finding)) == list(changed)
    assert run["measures"]["run"]["fill_rates"] == [1, 1, 1, 0.5]


def test_other_values_in_a_field_are_found_on_matched_pages(api, version, run_on):
    run = run_on(later(with_one_year))
    [finding] = run["drift"]
    assert (run["matched"], finding["field"]) == (PAGES, "year")
    assert finding["examples_after"] == ["1999"]
    assert len(pages_of(api, run, 0)) == PAGES


def test_rejected_pages_are_drift(api, version, run_on):
    errors = later(lambda raw: ERROR_PAGE, "busy")
    run = run_on(errors | later())
    assert run["drift"][0]["kind"] == "rejected"
    assert pages_of(api, run, 0) == list(errors)


def test_the_downloads_of_a_drifted_run_warn(api, project, version, run_on):
    run = run_on(later(without_prices))
    for path in (f"runs/{run['id']}/records.csv", f"projects/{project.pk}/records.xlsx"):
        headers = api.client.get(f"/api/v1/{path}").headers
        assert headers["Studio-Drifted-Runs"] == str(run["id"])
        assert "-DRIFTED." in headers["Content-Disposition"]
    warnings = api.get(f"projects/{project.pk}/table/")["warnings"]
    assert warnings[0].startswith("Run 1 of Shop has drifted.")


def test_drift_becomes_normal_only_when_someone_says_so(api, shop, version, run_on):
    batch = run_on(later(with_words_for_years))["batch"]
    api.post(f"{shop}/versions/")
    again = run_on(batch=batch)
    assert again["drift"]
    assert again["measures"]["baseline"]["pages"] == PAGES
    api.post(f"{shop}/versions/", baseline_batch=batch)
    assert run_on(batch=batch)["drift"] == []


def test_health_follows_the_latest_run(api, project, labelled, run_on):
    assert health(api, project)["state"] == "unpublished"
    api.post(f"{labelled}/versions/")
    assert health(api, project)["state"] == "not_run"
    for files, state in [
        (later(), "healthy"),
        (dict(list(later(folder="one").items())[:1]), "unjudged"),
        (later(folder="most") | {"busy.html": ERROR_PAGE}, "attention"),
        (later(without_prices, "changed"), "drifted"),
    ]:
        run_on(files)
        assert health(api, project)["state"] == state
    assert [run["number"] for run in health(api, project)["runs"]] == [4, 3, 2, 1]


def test_a_few_pages_that_lose_a_field_are_not_healthy(api, project, shop, version, run_on):
    files = {name: raw for n in range(7) for name, raw in later(folder=n).items()}
    changed = dict(list(later(without_prices, "changed").items())[:3])
    run = run_on(files | changed)
    assert health(api, project)["state"] == run["check"]["verdict"] != "healthy"
    assert any("lack price" in warning for warning in run["check"]["warnings"])
    assert "lack price" in api.get(f"projects/{project.pk}/table/")["warnings"][0]

    api.run_job(f"{shop}/repair/")
    assert [page["page_name"] for page in api.all(f"{shop}/repair/pages/")] == list(changed)


def test_a_run_that_was_not_judged_says_so(api, version, run_on):
    check = run_on(dict(list(later().items())[:1]))["check"]
    assert check["verdict"] == "unjudged"
    assert check["warnings"][0].startswith("Drift was not judged")


def test_healthy_needs_the_current_version_on_the_newest_pages(
    api, project, page_set, shop, version, run_on
):
    old = run_on(later())["batch"]
    new = api.upload(page_set, later(without_prices, "changed"))["batch"]
    assert health(api, project)["state"] == "outdated"

    drifted = run_on(batch=new)
    run_on(batch=old)
    assert (health(api, project)["state"], health(api, project)["run"]) == (
        "drifted",
        drifted["id"],
    )
    api.delete(f"runs/{drifted['id']}/")
    assert health(api, project)["state"] == "outdated"

    api.delete(f"batches/{new}/")
    assert health(api, project)["state"] == "healthy"
    api.post(f"{shop}/versions/")
    assert health(api, project)["state"] == "outdated"


def test_a_failure_shows_in_health_but_hides_no_drift(api, project, shop, version, run_on):
    def fail_a_run():
        Job.objects.filter(pk=api.post(f"{shop}/runs/")["job"]["id"]).update(state="failed")

    run_on()
    api.post(f"jobs/{api.post(f'{shop}/runs/')['job']['id']}/cancel/")
    assert health(api, project)["state"] == "healthy"
    fail_a_run()
    assert health(api, project)["state"] == "failed"
    run_on(later(without_prices))
    fail_a_run()
    assert health(api, project)["state"] == "drifted"
