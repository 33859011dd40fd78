from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.negotiation import DefaultContentNegotiation

from studio.accounts import views as accounts
from studio.annotations import views as annotations
from studio.extractors import views as extractors
from studio.jobs import views as jobs
from studio.pagesets import views as pagesets
from studio.projects import views as projects
from studio.review import views as review
from studio.server import views as server

project = [
    path("", projects.ProjectDetail.as_view()),
    path("fields/", projects.Fields.as_view()),
    path("page-sets/", pagesets.PageSets.as_view()),
    path("jobs/", jobs.Jobs.as_view()),
]
page_set = [
    path("", pagesets.PageSetDetail.as_view()),
    path("upload/", pagesets.Upload.as_view()),
    path("pages/", pagesets.Pages.as_view()),
    path("learn/", extractors.Learn.as_view()),
    path("label/", extractors.Label.as_view()),
    path("draft/", extractors.DraftDetail.as_view()),
    path("groups/", extractors.Groups.as_view()),
    path("expression/", extractors.Expression.as_view()),
    path("pattern/", extractors.Pattern.as_view()),
    path("outline/", extractors.Outline.as_view()),
    path("records/", extractors.Records.as_view()),
    path("records.csv", extractors.RecordsDownload.as_view()),
    path("extractor.json", extractors.ExtractorDownload.as_view()),
    path("annotations/import/", annotations.AnnotationImport.as_view()),
    path("annotations.jsonl", annotations.AnnotationExport.as_view()),
    path("quality/", review.Quality.as_view()),
    path("mismatches/", review.Mismatches.as_view()),
]
page = [
    path("", pagesets.PageDetail.as_view()),
    path("source/", pagesets.PageSource.as_view()),
    path("preview/", pagesets.PagePreview.as_view()),
    path("values/", extractors.PageValues.as_view()),
    path("annotation/", annotations.PageAnnotation.as_view()),
]
api = [
    path(
        "schema/", SpectacularAPIView.as_view(content_negotiation_class=DefaultContentNegotiation)
    ),
    path("me/", accounts.Me.as_view()),
    path("learners/", extractors.Learners.as_view()),
    path("projects/", projects.Projects.as_view()),
    path("projects/sample/", extractors.SampleProject.as_view()),
    path("projects/<int:id>/", include(project)),
    path("fields/<int:id>/", projects.FieldDetail.as_view()),
    path("page-sets/<int:id>/", include(page_set)),
    path("pages/<int:id>/", include(page)),
    path("jobs/<int:id>/", jobs.JobDetail.as_view()),
    path("jobs/<int:id>/cancel/", jobs.JobCancel.as_view()),
]
sign_in = LoginView.as_view(template_name="accounts/sign_in.html", redirect_authenticated_user=True)

urlpatterns = [
    path("", server.workspace, name="workspace"),
    re_path(r"^projects/", server.workspace),
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("first-account/<str:token>/", accounts.first_account, name="first-account"),
    path("healthz", server.health),
    path("api/v1/", include(api)),
]
