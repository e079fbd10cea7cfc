"""Serve the embedded model on loopback with sqlagent's own settings, so that another system can be timed on it.

It prints its address. The key is the first argument.
"""

import sys
import threading

from sqlagent.llm.embedded import EmbeddedModel
from sqlagent.llm.model_files import model_file
from sqlagent.llm.runtime import serve

if __name__ == "__main__":
    options = {"host": "127.0.0.1", "key": sys.argv[1], "context": EmbeddedModel.context, "saved": ""}
    server = serve({"model": str(model_file(None)), **options})
    print(f"{server.listening_address}/v1", flush=True)
    threading.Event().wait()
