"""The text model's weights: the shipped ones, or those that the operator names."""

from functools import cache

from bot.config.settings import load_settings
from bot.errors import UserError
from classifiers.model.scoring import Model, load_model


@cache
def chosen_model() -> Model:
    """Reads the setting itself, so that each process of a pool comes to the same weights."""
    path = load_settings().weights_path
    try:
        return load_model(path) if path else load_model()
    except OSError as error:
        raise UserError(f"ARK_WEIGHTS_PATH: cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise UserError(f"ARK_WEIGHTS_PATH: {error}") from None
