"""32 clients, as eight users, get 1,000 answers from `sqlagent serve`. Run it on an idle machine.

Each user sees one country of the sample shop. All ask the same questions, so a cache that forgot whose answer it
held would show. As in load.py, the scripted model takes one second, the ideal rate is 32 answers a second, and half of
each user's clients stream their questions in conversations.
"""

import http.client
import itertools
import json
import os
import re
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
from load import ANSWERS, CLIENTS, LEAST_RATE, MODEL_SECONDS, TURNS, ScriptedServer, call

COUNTRIES = ("USA", "Germany", "UK", "Canada", "France", "Japan", "Australia", "Spain")
LIMITS = range(2_000, 2_000 + ANSWERS // len(COUNTRIES))
ACCESS = {
    "version": 1,
    "roles": {"desk": {"rows": {"customers": "customers.country = :country"}}},
    "users": {country: {"role": "desk", "attributes": {"country": country}} for country in COUNTRIES},
}


def model(request):
    time.sleep(MODEL_SECONDS)
    limit = re.findall(r"id below (\d+)", request["messages"][-1]["content"])[-1]
    return f"SELECT SUM(total_cents) FROM orders WHERE id < {limit}"


def true_totals(database):
    """By country and limit, with the filter written in."""
    sql = """SELECT SUM(o.total_cents) FROM orders o JOIN customers c ON c.id = o.customer_id
             WHERE c.country = ? AND o.id < ?"""
    with closing(sqlite3.connect(database)) as db:
        totals = {pair: db.execute(sql, pair).fetchone()[0] for pair in itertools.product(COUNTRIES, LIMITS)}
    for limit in LIMITS:
        assert len({totals[country, limit] for country in COUNTRIES}) == len(COUNTRIES), "a mix-up would not show"
    return totals


class Client:
    def __init__(self, port, country, token, converses, totals):
        self.country, self.converses, self.totals = country, converses, totals
        self.connection = http.client.HTTPConnection("127.0.0.1", port)
        self.token, self.chats = token, []

    def call(self, path, body=None):
        return call(self.connection, path, body, self.token)

    def ask_all(self, numbers):
        """Gives each answer's verdict and seconds."""
        results = []
        for count, number in enumerate(numbers):
            started = time.perf_counter()
            try:
                verdict = self.ask(LIMITS[number % len(LIMITS)], is_new_chat=count % TURNS == 0)
            except (RuntimeError, OSError, http.client.HTTPException) as error:
                print(error, file=sys.stderr)
                verdict = "error"
            results.append((verdict, time.perf_counter() - started))
        return results

    def ask(self, limit, is_new_chat):
        body = {"question": f"What is the total of the orders with an id below {limit}?"}
        if self.converses and is_new_chat:
            self.chats.append(self.call("/conversations", {})["id"])
        if self.converses:
            answer = self.call(f"/conversations/{self.chats[-1]}/stream?view=true", body)["answer"]
        else:
            answer = self.call("/ask", body)
        if answer["status"] != "answered":
            return "error"
        return "right" if answer["rows"] == [[self.totals[self.country, limit]]] else "wrong"


def load(clients, count):
    numbers = itertools.islice(itertools.count(), count)  # shared: each client takes the next
    with ThreadPoolExecutor(CLIENTS) as pool:
        return [result for results in pool.map(lambda client: client.ask_all(numbers), clients) for result in results]


def has_own_chats(client, clients):
    own = {chat for each in clients if each.country == client.country for chat in each.chats}
    return {chat["id"] for chat in client.call("/conversations")["conversations"]} == own


def measure(clients, process):
    load(clients, 2 * CLIENTS)  # the first questions import libraries and build each user's index
    started, before = time.perf_counter(), sum(process.cpu_times()[:2])
    results = load(clients, ANSWERS)
    seconds, cpu = time.perf_counter() - started, sum(process.cpu_times()[:2]) - before
    verdicts, waits = [verdict for verdict, _ in results], statistics.quantiles([wait for _, wait in results], n=20)
    rate = ANSWERS / seconds / (CLIENTS / MODEL_SECONDS)
    mixed = sum(not has_own_chats(client, clients) for client in clients)
    print(f"{len(results):,} answers in {seconds:.1f} s: {rate:.1%} of the ideal rate")
    print(f"{verdicts.count('error')} errors, {verdicts.count('wrong')} wrong totals, {mixed} wrong lists of chats")
    print(f"median {waits[9]:.2f} s, 95th percentile {waits[18]:.2f} s; {cpu / ANSWERS * 1000:.0f} ms of CPU an answer")
    print(f"memory {process.memory_info().rss / 2**20:.0f} MB at the end")
    return verdicts.count("right") == ANSWERS and not mixed and rate >= LEAST_RATE


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def main():
    with tempfile.TemporaryDirectory() as home, ScriptedServer(model) as scripted:
        os.environ.update(SQLAGENT_HOME=home, OPENAI_API_KEY="scripted")
        from sqlagent.db.sample import sample_database, sample_knowledge

        access = Path(home) / "access.yaml"
        access.write_text(json.dumps(ACCESS))
        sqlagent, data = [sys.executable, "-m", "sqlagent"], ["--db", str(sample_database()), "--access", str(access)]
        tokens = {country: output_of(*sqlagent, "token", "create", country, *data) for country in COUNTRIES}
        totals = true_totals(sample_database())
        command = [*sqlagent, "serve", *data, "--port", "0", "--no-browser", "--knowledge", str(sample_knowledge())]
        command += ["--model", "scripted", "--base-url", scripted.base_url]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                port = int(re.search(r":(\d+)/", server.stdout.readline())[1])
                kinds = itertools.islice(itertools.cycle(itertools.product(COUNTRIES, (False, True))), CLIENTS)
                clients = [Client(port, country, tokens[country], converses, totals) for country, converses in kinds]
                return measure(clients, psutil.Process(server.pid))
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(not main())
