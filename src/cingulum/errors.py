"""Every failure that Cingulum reports. Each message is one line that names the cause."""


class Error(Exception):
    """The root of all Cingulum's errors."""


class InvalidInput(Error, ValueError):
    """An argument, a setting or a file cannot be used as it is. Nothing was changed."""


class NotFound(Error, LookupError):
    """No memory, turn, session or operation has that id."""


class StorageError(Error):
    """The brain's files or database cannot be read or written."""


class NewerFormat(StorageError):
    """The brain was written by a later version of Cingulum."""


class ModelUnavailable(Error):
    """A model is not set up, or could not be fetched, loaded or reached."""


class UnusableOutput(ModelUnavailable):
    """A language model answered, and not in the form that it was asked for."""


class CapReached(ModelUnavailable):
    """Background work has used its tokens for the day."""


class Unauthorized(Error):
    """A server does not know the token, or it was revoked."""


class Forbidden(Error):
    """The token's role or owner does not allow it, or a server does not do it at all."""


class TooLarge(InvalidInput):
    """A request is over a server's limit."""


class Busy(Error):
    """A server asks to be tried again shortly. Nothing was changed."""
