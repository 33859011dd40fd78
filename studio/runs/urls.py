from django.urls import include, path

from studio.formats.tables import FORMATS
from studio.runs.views import downloads, runs, versions

project = [
    path("health/", runs.Health.as_view()),
    path("table/", downloads.ProjectTableSummary.as_view()),
    *(path(f"records.{kind}", downloads.ProjectTable.as_view(kind=kind)) for kind in FORMATS),
]
page_set = [
    path("versions/", versions.Versions.as_view()),
    path("versions/draft/", versions.DraftStanding.as_view()),
    path("versions/import/", versions.ImportVersion.as_view()),
    path("versions/comparison/", versions.Comparison.as_view()),
    path("versions/comparison/job/", versions.ComparisonJob.as_view()),
    path("versions/changes/", versions.ChangedCells.as_view()),
    path("runs/", runs.Runs.as_view()),
    path("table/", downloads.DraftTableSummary.as_view()),
    *(path(f"records.{kind}", downloads.DraftTable.as_view(kind=kind)) for kind in FORMATS),
    path("extractor.json", downloads.DraftFile.as_view()),
]
version = [
    path("", versions.VersionDetail.as_view()),
    path("extractor.json", versions.VersionFile.as_view()),
    path("roll-back/", versions.RollBack.as_view()),
]
run = [
    path("", runs.RunDetail.as_view()),
    path("records/", runs.RunRecords.as_view()),
    *(path(f"records.{kind}", downloads.RunTable.as_view(kind=kind)) for kind in FORMATS),
]

urlpatterns = [
    path("api/v1/projects/<int:id>/", include(project)),
    path("api/v1/page-sets/<int:id>/", include(page_set)),
    path("api/v1/versions/<int:id>/", include(version)),
    path("api/v1/runs/<int:id>/", include(run)),
    path("api/v1/results/<int:id>/places/", runs.Places.as_view()),
]
