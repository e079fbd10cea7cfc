import subprocess
import sys

import pytest

from sqlagent.core.errors import SetupError
from sqlagent.core.settings import ModelSettings
from sqlagent.llm.select import select_model


@pytest.mark.parametrize(
    ("settings", "embedded"),
    [
        (ModelSettings(), True),
        (ModelSettings(api_key="k"), True),
        (ModelSettings("~/my models/a.gguf"), True),
        (ModelSettings("owner/repo", api_key="k"), True),
        (ModelSettings("owner/repo/a.gguf"), True),
        (ModelSettings("owner/repo", "http://localhost:1/v1"), False),
        (ModelSettings(base_url="http://localhost:1/v1"), False),
        (ModelSettings("gpt-5", api_key="k"), False),
    ],
)
def test_where_the_model_runs(settings, embedded):
    assert select_model(settings).embedded is embedded


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (ModelSettings("gpt-5"), "OPENAI_API_KEY"),
        (ModelSettings("gpt-5", api_key="a\nb"), "OPENAI_API_KEY"),
        (ModelSettings(base_url="localhost:11434"), "OPENAI_BASE_URL"),
        (ModelSettings(base_url="http://localhost:port"), "OPENAI_BASE_URL"),
    ],
)
def test_bad_settings(settings, words):
    with pytest.raises(SetupError, match=words):
        select_model(settings)


def test_selecting_imports_nothing_heavy():
    code = (
        "import sys; from sqlagent.llm.select import *\n"
        "select_model(ModelSettings()).name, select_model(ModelSettings('m', api_key='k')).name\n"
        "assert not {'openai', 'huggingface_hub', 'xllamacpp', 'gguf'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
