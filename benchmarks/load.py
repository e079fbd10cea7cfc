"""32 clients get 1,000 answers from `sqlagent serve`, whose scripted model takes one second. Run it on an idle machine.

Half of the clients ask plain questions, and half stream them in conversations, as the web app does.
"""

import http.client
import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from scripted import ScriptedServer

CLIENTS, ANSWERS, MODEL_SECONDS, TURNS = 32, 1_000, 1.0, 5
LEAST_RATE, MOST_GROWTH = 0.8, 1.1
HEADERS = {"Authorization": "Bearer load", "Content-Type": "application/json"}


def model(request):
    time.sleep(MODEL_SECONDS)
    number = re.findall(r"order with id (\d+)", request["messages"][-1]["content"])[-1]
    return f"SELECT id, total_cents FROM orders WHERE id = {number}"


def call(connection, path, body=None, token="load"):
    method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
    connection.request(method, f"/api/v1{path}", content, HEADERS | {"Authorization": f"Bearer {token}"})
    response = connection.getresponse()
    text = response.read().decode()
    if response.status >= 300 or "event: error" in text:
        raise RuntimeError(text[-300:])
    return json.loads(text.rpartition("\ndata: ")[2])


def client(port, numbers, converses, record):
    connection, chats = http.client.HTTPConnection("127.0.0.1", port), {}
    for count, number in enumerate(numbers):
        body, started = {"question": f"What is the total of the order with id {number}?"}, time.perf_counter()
        try:
            if converses:
                if count % TURNS == 0:
                    connection.request("POST", "/api/v1/conversations", headers=HEADERS)
                    chat = json.load(connection.getresponse())["id"]
                answer = call(connection, f"/conversations/{chat}/stream?view=true", body)["answer"]
                chats.setdefault(chat, []).append(number)
            else:
                answer = call(connection, "/ask", body)
            verdict = (
                "error" if answer["status"] != "answered" else "right" if answer["rows"][0][0] == number else "mixed"
            )
        except (RuntimeError, OSError, http.client.HTTPException) as error:
            print(error, file=sys.stderr)
            verdict = "error"
        record(verdict, time.perf_counter() - started)
    return chats


def load(port, count, record):
    """Gives what was asked in each conversation."""
    numbers = itertools.islice(itertools.count(1), count)  # shared: each client takes the next
    with ThreadPoolExecutor(CLIENTS) as pool:
        done = pool.map(lambda place: client(port, numbers, place % 2, record), range(CLIENTS))
        return {chat: asked for chats in done for chat, asked in chats.items()}


def measure(port, process):
    results, memory = [], []

    def record(verdict, seconds):
        results.append((verdict, seconds))
        memory.append(process.memory_info().rss / 2**20)

    load(port, 2 * CLIENTS, lambda *_: None)  # the first questions import libraries and build the index
    started, before = time.perf_counter(), sum(process.cpu_times()[:2])
    chats = load(port, ANSWERS, record)
    seconds, cpu = time.perf_counter() - started, sum(process.cpu_times()[:2]) - before
    connection, verdicts = http.client.HTTPConnection("127.0.0.1", port), [verdict for verdict, _ in results]
    mixed = verdicts.count("mixed") + sum(
        [turn["answer"]["rows"][0][0] for turn in call(connection, f"/conversations/{chat}")["turns"]] != asked
        for chat, asked in chats.items()
    )
    rate, waits = ANSWERS / seconds / (CLIENTS / MODEL_SECONDS), statistics.quantiles([s for _, s in results], n=20)
    early, late = statistics.median(memory[ANSWERS // 5 : ANSWERS // 4]), statistics.median(memory[-ANSWERS // 20 :])
    print(f"{len(results):,} answers in {seconds:.1f} s: {rate:.0%} of the ideal rate")
    print(f"{verdicts.count('error')} errors, {mixed} mixed up")
    print(f"median {waits[9]:.2f} s, 95th percentile {waits[18]:.2f} s; {cpu / ANSWERS * 1000:.0f} ms of CPU an answer")
    print(f"memory {early:.0f} MB after a quarter of them, {late:.0f} MB at the end")
    return verdicts.count("right") == ANSWERS and not mixed and rate >= LEAST_RATE and late <= early * MOST_GROWTH


def main():
    with tempfile.TemporaryDirectory() as home, ScriptedServer(model) as scripted:
        os.environ.update(SQLAGENT_HOME=home, SQLAGENT_TOKEN="load", OPENAI_API_KEY="scripted")
        from sqlagent.db.sample import sample_database, sample_knowledge

        command = [sys.executable, "-m", "sqlagent", "serve", "--port", "0", "--no-browser"]
        command += ["--db", str(sample_database()), "--knowledge", str(sample_knowledge())]
        command += ["--model", "scripted", "--base-url", scripted.base_url]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                port = int(re.search(r":(\d+)/", server.stdout.readline())[1])
                return measure(port, psutil.Process(server.pid))
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(not main())
