"""What the fork server of `tests/forking.py` loads once, so that no process has to."""

import gc
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as `ark` does, before NumPy is imported

import bot.cli
import bot.service.server
import bot.setup.server  # noqa: F401
from classifiers.diagnosis import diagnose
from classifiers.values import Report
from tests import ark_process  # noqa: F401

diagnose(Report("warm-up"))
gc.freeze()
