"""The error that users can mend themselves."""


class InputError(ValueError):
    """Bad input. The message is one line that names the cause; commands show no traceback."""
