"""Random schemas and typed queries, and their answers by a naive evaluation that shares no code with the product."""

import pytest

pytest.register_assert_rewrite("randomized.trials")
