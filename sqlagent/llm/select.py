"""Choose the chat model that the settings name. Nothing is loaded or contacted here."""

from sqlagent.core.errors import SetupError
from sqlagent.core.settings import ModelSettings
from sqlagent.llm.cache import names_weights
from sqlagent.llm.chat import ChatModel
from sqlagent.llm.embedded import EmbeddedModel
from sqlagent.llm.server import ServerModel

_OPENAI = "https://api.openai.com/v1"


def select_model(settings: ModelSettings) -> ChatModel:
    if settings.base_url:
        return ServerModel(settings.base_url, settings.model, settings.api_key)
    if not settings.model or names_weights(settings.model):
        return EmbeddedModel(settings.model or None)
    if not settings.api_key:
        raise SetupError(
            f"The model '{settings.model}' needs a server. Set OPENAI_API_KEY for OpenAI or OPENAI_BASE_URL for "
            "another, or name a .gguf file or a Hugging Face owner/repo to run here."
        )
    return ServerModel(_OPENAI, settings.model, settings.api_key)
