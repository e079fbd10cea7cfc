import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from sqlagent.core.errors import SetupError
from sqlagent.core.writing import drafting, write_whole

posix = pytest.mark.skipif(os.name == "nt", reason="needs links and POSIX permissions")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.txt"
    path.write_text("old")
    return path


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(old):
    with pytest.raises(KeyboardInterrupt), drafting(old) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert list(old.parent.iterdir()) == [old]
    assert old.read_text() == "old"


@posix
def test_a_users_link_is_followed_and_its_file_keeps_its_permissions(old):
    old.chmod(0o640)
    link = old.with_name("link.txt")
    link.symlink_to(old)
    write_whole(link, b"new")
    assert link.is_symlink()
    assert (old.read_text(), old.stat().st_mode & 0o777) == ("new", 0o640)


@posix
def test_a_cache_neither_follows_a_link_nor_takes_over_its_permissions(old):
    old.chmod(0o666)
    link = old.with_name("link.txt")
    link.symlink_to(old)
    with drafting(link, cache=True) as draft:
        draft.touch(0o600)
    assert old.read_text() == "old"
    assert link.stat().st_mode & 0o777 == 0o600


def test_a_full_disk_is_named_and_the_old_file_stays(old, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SetupError, match=r"old\.txt: No space left on device\. Make room"):
        write_whole(old, b"new")
    assert [file.read_text() for file in old.parent.iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs the device that is always full")
def test_output_to_a_full_disk_is_one_line(library):
    command = [sys.executable, "-m", "sqlagent", "run", "--db", library, "--json", "SELECT 1"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "No space left on device. Make room" in done.stderr
