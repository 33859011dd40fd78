from django.urls import include, path

from studio.review import assist_views, views

page = [
    path("mismatches/", views.PageMismatches.as_view()),
    path("annotation/concede/", views.Concede.as_view()),
    path("suggestion/", assist_views.Suggestion.as_view()),
]

page_set = [
    path("quality/", views.Quality.as_view()),
    path("page-scores/", views.PageScores.as_view()),
    path("mismatches/", views.Mismatches.as_view()),
    path("next-page/", assist_views.NextPage.as_view()),
    path("proposal/", assist_views.Proposal.as_view()),
    path("proposal/accept/", assist_views.Accept.as_view()),
    path("comparison/", views.Comparison.as_view()),
]

urlpatterns = [
    path("api/v1/pages/<int:id>/", include(page)),
    path("api/v1/page-sets/<int:id>/", include(page_set)),
]
