from django.urls import include, path

from studio.pagesets import upload_views, views

page_set = [
    path("upload/", upload_views.WholeUpload.as_view()),
    path("batches/", upload_views.Batches.as_view()),
    path("shells/", views.Shells.as_view()),
    path("pages/", views.Pages.as_view()),
    path("pages/delete/", views.PagesDeletion.as_view()),
    path("pages/encoding/", views.PagesEncoding.as_view()),
]
page = [
    path("", views.PageDetail.as_view()),
    path("captures/", views.PageCaptures.as_view()),
    path("source/", views.PageSource.as_view()),
    path("preview/", views.PagePreview.as_view()),
]
upload = [
    path("", upload_views.UploadDetail.as_view()),
    path("parts/", upload_views.UploadParts.as_view()),
    path("finish/", upload_views.UploadFinish.as_view()),
    path("arrivals/", upload_views.UploadArrivals.as_view()),
    path("confirm/", upload_views.UploadConfirm.as_view()),
    path("answer/", upload_views.UploadAnswer.as_view()),
    path("cancel/", upload_views.UploadCancel.as_view()),
]

urlpatterns = [
    path("api/v1/projects/<int:id>/page-sets/", views.PageSets.as_view()),
    path("api/v1/projects/<int:id>/uploads/", upload_views.Uploads.as_view()),
    path("api/v1/page-sets/<int:id>/", include(page_set)),
    path("api/v1/pages/<int:id>/", include(page)),
    path("api/v1/uploads/<int:id>/", include(upload)),
    path("api/v1/arrivals/<int:id>/preview/", upload_views.ArrivalPreview.as_view()),
    path("api/v1/batches/<int:id>/", upload_views.BatchDetail.as_view()),
    path("api/v1/batches/<int:id>/lacked/", upload_views.BatchLacked.as_view()),
]
