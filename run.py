"""`python3 run.py demo` or `python3 run.py test`, in a virtual environment that is made on first use.

Any other first word is a sqlagent command. Further words go to that command, or to pytest.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = str(HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def install(extras):
    """Once for each version of the requirements."""
    done = HOME / f"installed-{hashlib.sha256((ROOT / 'pyproject.toml').read_bytes()).hexdigest()[:12]}{extras}"
    if done.exists():
        return
    print(f"Installing into {HOME}. This takes a minute or two, once.", file=sys.stderr)
    venv.create(HOME, with_pip=True)
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
    done.touch()


def main(words):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("sqlagent needs Python 3.11 or later.")
    testing = words[:1] == ["test"]
    install("[dev,postgres,mysql,trino]" if testing else "")
    if testing:
        os.chdir(ROOT)
    command = [PYTHON, "-m", "pytest", *words[1:]] if testing else [PYTHON, "-m", "sqlagent", *words]
    if os.name == "nt":  # where exec does not keep the console
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
