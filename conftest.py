"""Settings for everything that pytest runs, the notebooks included."""

import os

import pytest

# Whatever the developer's own settings say, no test may reach a real model.
os.environ["TOOLCOURSE_PROVIDER"] = "mock"

pytest.register_assert_rewrite("lesson_gate")
