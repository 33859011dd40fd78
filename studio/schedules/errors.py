from studio.engine import StudioError


class UndeliveredError(StudioError):
    """A try that failed. Its message goes into the log that all members read, so has no secret."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after
