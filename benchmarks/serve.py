"""Serve the embedded model on loopback with llama.cpp's server: serve.py KEY [--tools]

It prints its address. The settings are sqlagent's own, so that another system can be timed on it. With --tools, SmolLM3
makes native tool calls, and has room for them.
"""

import sys
import threading

from gguf import GGUFReader

from sqlagent.llm.embedded import EmbeddedModel
from sqlagent.llm.model_files import model_file
from sqlagent.llm.runtime import serve

TURN_END = '{{- content.lstrip("\\n") + "<|im_end|>\\n" -}}'
TURN_END_WITH_CALLS = """{{- content.lstrip("\\n") -}}
{%- for call in message.tool_calls or [] -%}
{%- set given = call.function.arguments if call.function.arguments is string else call.function.arguments | tojson -%}
{{- '<tool_call>\\n{"name": "' + call.function.name + '", "arguments": ' + given + '}\\n</tool_call>' -}}
{%- endfor -%}
{{- "<|im_end|>\\n" -}}"""


def template_with_calls(model: str) -> str:
    """SmolLM3's template does not print tool calls, and llama.cpp learns their form from the template."""
    template = GGUFReader(model).fields["tokenizer.chat_template"].contents()
    return template.replace(TURN_END, TURN_END_WITH_CALLS).replace("(tool | string)", "(tool | tojson)")


if __name__ == "__main__":
    model = str(model_file(None))
    options = {"model": model, "host": "127.0.0.1", "key": sys.argv[1], "context": EmbeddedModel.context, "saved": ""}
    if "--tools" in sys.argv:
        options |= {"context": 8192, "template": template_with_calls(model)}
    server = serve(options)  # it stops when nothing holds it
    print(f"{server.listening_address}/v1", flush=True)
    threading.Event().wait()
