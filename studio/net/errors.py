from studio.engine import StudioError


class FetchError(StudioError):
    """An address gave no usable answer. The message is a sentence that says why."""

    def __init__(self, message: str, *, is_passing: bool = False) -> None:
        super().__init__(message)
        self.is_passing = is_passing
        """Whether another try may do better."""


class ForbiddenError(FetchError):
    """The address may not be asked at all."""
