from django.urls import include, path

from studio.extractors import selector_views, shared_views, trying, views

page_set = [
    path("", shared_views.PageSetDetail.as_view()),
    path("learn/", views.Learn.as_view()),
    path("label/", views.Label.as_view()),
    path("draft/", views.DraftDetail.as_view()),
    path("draft/picks/", views.Picks.as_view()),
    path("draft/selectors/", selector_views.Selectors.as_view()),
    path("draft/answers/", views.Answers.as_view()),
    path("draft/accept/", views.Accept.as_view()),
    path("draft/undo/", views.Undo.as_view()),
    path("draft/redo/", views.Redo.as_view()),
    path("tally/", views.RecordsTally.as_view()),
    path("groups/", views.Groups.as_view()),
    path("groups/search/", views.GroupSearch.as_view()),
    path("learning-pages/", views.LearningPages.as_view()),
    path("expression/", views.Expression.as_view()),
    path("expression/lines/", views.ExpressionLines.as_view()),
    path("draft/try/", trying.TryField.as_view()),
    path("pattern/", views.Pattern.as_view()),
    path("outline/", views.Outline.as_view()),
    path("records/", views.Records.as_view()),
]

urlpatterns = [
    path("api/v1/fields/<int:id>/", shared_views.FieldDetail.as_view()),
    path("api/v1/learners/", views.Learners.as_view()),
    path("api/v1/projects/sample/", views.SampleProject.as_view()),
    path("api/v1/pages/<int:id>/records/", views.PageRecords.as_view()),
    path("api/v1/pages/<int:id>/matches/", selector_views.PageMatches.as_view()),
    path("api/v1/pages/<int:id>/values/", views.PageValues.as_view()),
    path("api/v1/pages/<int:id>/witnesses/", views.PageWitnesses.as_view()),
    path("api/v1/pages/<int:id>/data/", views.PageData.as_view()),
    path("api/v1/page-sets/<int:id>/", include(page_set)),
]
