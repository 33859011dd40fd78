"""Every outgoing connection: for pages, styles, robots.txt and webhooks alike."""

from studio.net.addresses import normalise, origin_of
from studio.net.client import Client, Response, post
from studio.net.errors import FetchError, ForbiddenError

__all__ = ["Client", "FetchError", "ForbiddenError", "Response", "normalise", "origin_of", "post"]
