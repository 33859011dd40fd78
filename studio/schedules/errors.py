import logging

from studio.api import faults
from studio.engine import StudioError

logger = logging.getLogger(__name__)


class UndeliveredError(StudioError):
    """A try that failed. Its message goes into the log that all members read, so has no secret."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def reason_for(error: Exception) -> str:
    """What to tell the team. If the studio's own database is at fault, it is raised again."""
    if isinstance(error, StudioError):
        return str(error)
    if faults.explain(error) is not faults.UNEXPECTED:
        raise error
    logger.error("An update or a delivery failed", exc_info=error)
    return faults.UNEXPECTED.detail
