"""Database servers for the tests, started on loopback from installed programs."""

import getpass
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import sqlalchemy

DRIVERS = {"postgres": "postgresql+psycopg", "mysql": "mysql+pymysql"}
# Quick to start and quiet when idle, at some cost in peak speed.
_JVM = """-Xmx1500M -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256M -XX:-UsePerfData
-XX:+ExitOnOutOfMemoryError -Djdk.attach.allowAttachSelf=true -Dfile.encoding=UTF-8"""


class Absent(Exception):
    """The server's program or its driver is not installed."""


def writer(name, url):
    """An engine that may write, commits each statement, and holds no connection between uses."""
    url = sqlalchemy.make_url(url)
    url = url.set(drivername=DRIVERS.get(name, url.drivername))
    options = {} if name in ("duckdb", "trino") else {"isolation_level": "AUTOCOMMIT"}
    try:
        engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, **options)
    except (ImportError, sqlalchemy.exc.NoSuchModuleError):
        raise Absent(f'the driver is not installed: pip install ".[{name}]"') from None
    return engine.execution_options(no_parameters=True)


@contextmanager
def running(name):
    """The URL of a server: the one that SQLAGENT_TEST_<NAME> gives, or else a new one."""
    if url := os.environ.get(f"SQLAGENT_TEST_{name.upper()}"):
        yield url
        return
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=f"sqlagent-{name}-")))

        def start(command, **options):
            with (folder / "log").open("ab") as log:
                process = subprocess.Popen(command, stdout=log, stderr=log, cwd=folder, **options)
            stack.callback(_stop, process)
            return process

        yield {"postgres": postgres, "mysql": mysql, "trino": trino}[name](folder, _free_port(), start)


def postgres(folder, port, start):
    url = f"postgresql://postgres@127.0.0.1:{port}/postgres"
    programs = _program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)).parent
    engine, account = writer("postgres", url), {}
    if getpass.getuser() == "root":  # PostgreSQL will not run as root
        account = {"user": "nobody"}
        shutil.chown(folder, **account)
    data = folder / "data"
    start(
        [programs / "initdb", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"], **account
    ).wait()
    server = start([programs / "postgres", "-D", data, "-p", str(port), "-h", "127.0.0.1", "-k", "", "-F"], **account)
    _wait(engine, "SELECT 1", folder, server)
    return url


def mysql(folder, port, start):
    url = f"mysql://root@127.0.0.1:{port}/mysql"
    program, install = _program("mariadbd", "/usr/sbin"), _program("mariadb-install-db")
    engine = writer("mysql", url)
    common = ["--no-defaults", f"--datadir={folder / 'data'}", *(["--user=root"] * (getpass.getuser() == "root"))]
    start([install, *common, "--auth-root-authentication-method=normal", "--skip-test-db"]).wait()
    place = [f"--port={port}", "--bind-address=127.0.0.1", f"--socket={folder / 'socket'}"]
    server = start([program, *common, *place, "--character-set-server=utf8mb4", "--innodb-flush-log-at-trx-commit=0"])
    _wait(engine, "SELECT 1", folder, server)
    return url


def trino(folder, port, start):
    """A coordinator that does no work itself, and one worker."""
    url = f"trino://test@127.0.0.1:{port}/memory"
    prefix = _program("trino-server").resolve().parents[1]
    engine, installed = writer("trino", url), prefix / "opt/trino-server"
    (folder / "plugin").mkdir()
    for plugin in ("tpch", "memory"):
        (folder / "plugin" / plugin).symlink_to(installed / "plugin" / plugin)
    roles = {
        "coordinator": f"coordinator=true node-scheduler.include-coordinator=false http-server.http.port={port}",
        "worker": f"coordinator=false http-server.http.port={_free_port()}",
    }
    nodes = []
    for role, config in roles.items():
        files = {
            "config.properties": f"{config} discovery.uri=http://127.0.0.1:{port} http-server.log.enabled=false",
            "node.properties": f"node.environment=test node.id={role} node.bind-ip=127.0.0.1 "
            f"node.internal-address=127.0.0.1 plugin.dir={folder / 'plugin'}",
            "jvm.config": _JVM,
            "log.properties": "io.trino=WARN",
            "catalog/tpch.properties": "connector.name=tpch",
            "catalog/memory.properties": "connector.name=memory",
        }
        (folder / role / "catalog").mkdir(parents=True)
        for name, text in files.items():
            (folder / role / name).write_text("\n".join(text.split()) + "\n")
        path = os.pathsep.join([str(prefix / "bin"), os.environ["PATH"]])  # its own Java
        places = ["--etc-dir", folder / role, "--data-dir", folder / role / "data"]
        launcher = [sys.executable, installed / "bin/launcher.py"]
        nodes.append(start([*launcher, "run", *places], env={**os.environ, "PATH": path}))
    _wait(engine, "SELECT COUNT(name) FROM tpch.tiny.nation", folder, *nodes)
    return url


def _program(name, *folders):
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if not found:
        raise Absent(f"{name} is not installed")
    return Path(found)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _wait(engine, probe, folder, *processes):
    deadline = time.monotonic() + 240
    while time.monotonic() < deadline and all(process.poll() is None for process in processes):
        try:
            with engine.connect() as connection:
                connection.exec_driver_sql(probe).all()
            return
        except Exception:  # each driver has its own ways to say "not yet"
            time.sleep(0.3)
    raise RuntimeError(f"{engine.name} did not start:\n{(folder / 'log').read_text(errors='replace')[-3000:]}")


def _stop(process):
    process.terminate()
    try:
        process.wait(5)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
