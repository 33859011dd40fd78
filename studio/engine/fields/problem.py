class ValueProblemError(Exception):
    """A value fails its field's type or clean-up pattern. The message is a clause that says why."""
