"""Serve the embedded model on loopback with llama.cpp's server: serve.py KEY [--tools]

It prints its address. The settings are sqlagent's own, so that another system can be timed on it. With --tools it has a
template that makes native tool calls, and room for them.
"""

import sys
import threading
from pathlib import Path

from sqlagent.llm.embedded import EmbeddedModel
from sqlagent.llm.model_files import model_file
from sqlagent.llm.runtime import serve

if __name__ == "__main__":
    options = {"host": "127.0.0.1", "key": sys.argv[1], "context": EmbeddedModel.context, "saved": ""}
    if "--tools" in sys.argv:
        options |= {"context": 8192, "template": Path(__file__).with_name("smollm3_tools.jinja").read_text("utf-8")}
    server = serve({"model": str(model_file(None)), **options})
    print(f"{server.listening_address}/v1", flush=True)
    threading.Event().wait()
