"""The exception whose message is shown to users."""

from explorer.language import Text


class InputError(ValueError):
    """Invalid data or setting. `message` names the cause and the remedy, and `str` translates it."""

    def __init__(self, message: Text) -> None:
        super().__init__(message)
        self.message = message
