"""What the fork server of `tests/forking.py` loads once, so that no process has to."""

import gc
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as `ark` does, before NumPy is imported

import bot.action.running
import bot.cli
import bot.service.server
import bot.setup.server  # noqa: F401
from bot.analysis.examination import Examiner
from bot.analysis.weights import chosen_model
from bot.service.warming import warm_up
from classifiers.casebook import load_casebook
from tests import ark_process  # noqa: F401

warm_up(Examiner(load_casebook(None)))
chosen_model.cache_clear()  # each process has settings of its own
gc.freeze()
