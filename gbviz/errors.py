class InputError(ValueError):
    """Something is wrong with what the user gave us. The message names the cause and the way out."""


class RowError(InputError):
    """Its arguments are the words before the row's number, that number from 1, and the words after."""

    def __str__(self) -> str:
        return "{} in row {:,}{}".format(*self.args)
