"""Choose the chat models that the settings name. Nothing is loaded or contacted here."""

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
    with naming(settings.name):
        if settings.api_key_env and not settings.api_key:
            raise SetupError(f"The variable {settings.api_key_env} is not set. Put the model's key in it.")
        for header, variable in settings.headers_env.items():
            if not settings.headers[header]:
                raise SetupError(f"The variable {variable} is not set. Put the value of the header {header} in it.")
        if settings.base_url:
            return _on_server(settings.base_url, settings)
        if not settings.model or names_weights(settings.model):
            return EmbeddedModel(settings.model or None, settings.context)
        if not settings.api_key:
            raise SetupError(
                f"The model '{settings.model}' needs a server. Set OPENAI_API_KEY for OpenAI or OPENAI_BASE_URL for "
                "another, or name a .gguf file or a Hugging Face owner/repo to run here."
            )
        return _on_server(_OPENAI, settings)


def _on_server(url: str, settings: ModelSettings) -> ServerModel:
    return ServerModel(
        url,
        settings.model,
        settings.api_key,
        settings.context,
        settings.small,
        explore=settings.explore,
        timeout=settings.timeout,
        headers=settings.headers,
        extra_body=settings.extra_body,
    )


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
