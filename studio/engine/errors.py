"""The failures that a user can act on. Their messages are shown as they are."""


class StudioError(Exception):
    """Something is wrong with the user's input, and the message says what."""


class LimitError(StudioError):
    """The input is past a stated limit. The message names the setting."""


class LearningError(StudioError):
    """No template can be learnt from these pages."""


class ExtractorError(StudioError):
    """An extractor, or its file, is not valid."""
