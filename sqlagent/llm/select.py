"""Choose the chat models that the settings name. Nothing is loaded or contacted here."""

from contextlib import nullcontext

from sqlagent.core.errors import SetupError
from sqlagent.core.settings import ModelSettings
from sqlagent.llm.chat import ChatModel
from sqlagent.llm.embedded import EmbeddedModel
from sqlagent.llm.fallbacks import Fallbacks, Named, naming
from sqlagent.llm.model_files import names_weights
from sqlagent.llm.server import ServerModel

_OPENAI = "https://api.openai.com/v1"


def select_model(settings: ModelSettings) -> ChatModel:
    """That one model, with no fallback."""
    with naming(settings.name) if settings.name else nullcontext():
        if settings.api_key_env and not settings.api_key:
            raise SetupError(f"The variable {settings.api_key_env} is not set. Put the model's key in it.")
        if settings.base_url:
            return ServerModel(settings.base_url, settings.model, settings.api_key, settings.context, settings.small)
        if not settings.model or names_weights(settings.model):
            return EmbeddedModel(settings.model or None, settings.context)
        if not settings.api_key:
            raise SetupError(
                f"The model '{settings.model}' needs a server. Set OPENAI_API_KEY for OpenAI or OPENAI_BASE_URL for "
                "another, or name a .gguf file or a Hugging Face owner/repo to run here."
            )
        return ServerModel(_OPENAI, settings.model, settings.api_key, settings.context, settings.small)


def select_models(settings: ModelSettings) -> tuple[ChatModel, dict[str, ChatModel]]:
    """The default model, and that of each role which has its own; all with their fallbacks."""
    made: dict[str, Named] = {}

    def with_fallbacks(first: ModelSettings) -> ChatModel:
        if not first.name:
            return select_model(first)
        listed = {each.name: each for each in (first, *first.fallbacks)}
        made.update({name: Named(name, select_model(each)) for name, each in listed.items() if name not in made})
        return Fallbacks([made[name] for name in listed])

    return with_fallbacks(settings), {role: with_fallbacks(each) for role, each in settings.roles.items()}
