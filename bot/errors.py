"""The error that the command line prints as one plain message."""


class UserError(Exception):
    """Something that whoever runs ARK can mend. The message says what and how."""
