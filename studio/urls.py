"""Each package's urls.py gives its addresses in full."""

from django.conf import settings
from django.urls import include, path

urlpatterns = [
    path("", include(f"{package}.urls"))
    for package in ["studio.server", "studio.api", *settings.STUDIO_APPS]
]
handler400 = "studio.server.views.bad_request"
handler404 = "studio.server.views.not_found"
handler500 = "studio.server.views.server_error"
