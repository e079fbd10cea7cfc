"""The child process that runs llama.cpp. It is started as a script, and imports nothing of sqlagent.

It reads its options as one line of JSON, answers with the address it listens on, and lives until its stdin closes.
"""

import json
import os
import shutil
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any


def usable_cores() -> int:
    """More threads than this make llama.cpp many times slower, as each waits for all the others."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # a container's quota; "max" where there is none
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, max(quota // period, 1))
    return cores


def serve(options: dict[str, Any]) -> Any:
    # By default a waiting thread spins for long, which slows replies several times over when a core is shared.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = options["model"]
    params.hostnames = [options["host"]]
    params.api_keys = [options["key"]]
    params.n_ctx = options["context"]
    params.chat_template = options.get("template", "")  # empty for the one in the file
    params.n_parallel = 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = usable_cores()
    # The weights are repacked for the CPU, so a mapped file would be resident twice.
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    params.cache_ram_mib = 512  # earlier prompts, kept for when their prefix returns
    params.n_batch = params.n_ubatch = 256  # a cancelled request is noticed between batches
    params.flash_attn_type = xllamacpp.llama_flash_attn_type(0)  # off: on a CPU it slows a long prompt's reply
    params.enable_reasoning = 0  # on a CPU, thinking first takes minutes
    params.slot_save_path = options["saved"]
    params.n_threads_http = 2
    params.fit_params = params.warmup = params.ui = params.endpoint_slots = False
    params.verbosity = 1  # errors only
    return xllamacpp.Server(params)


def _exit_with_parent(folder: str) -> None:
    while os.read(0, 1):  # the pipe closes however the parent ends
        pass
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def main() -> None:
    options = json.loads(sys.stdin.readline())
    threading.Thread(target=_exit_with_parent, args=(options["folder"],), daemon=True).start()
    with os.fdopen(os.dup(1), "w") as parent:
        os.dup2(2, 1)  # whatever llama.cpp prints belongs in the log
        server = serve(options)
        print(server.listening_address, file=parent)
    threading.Event().wait()


if __name__ == "__main__":
    main()
