class InputError(ValueError):
    """Something is wrong with what the user gave us. The message names the cause and the way out."""
