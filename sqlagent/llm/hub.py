"""List and fetch files on Hugging Face."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
from huggingface_hub import HfApi, get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status

from sqlagent.core.errors import ModelError
from sqlagent.llm.progress import progress_bar

# Always passed: the library's own limits follow the environment, and may amount to none.
_LOOKUP_SECONDS = 30
_STALL_SECONDS = 300  # a mirror may fetch the whole file before it sends a byte
_OTHER_WAYS = "or name a local .gguf file with --model, or a server with OPENAI_BASE_URL"


class UnavailableError(ModelError):
    """The hub answered, but will not give this model."""


@dataclass(frozen=True)
class RemoteFile:
    repo: str
    name: str
    size: int
    etag: str


def list_files(repo: str) -> list[str]:
    with _explained(repo):
        return [file.rfilename for file in HfApi().model_info(repo, timeout=_LOOKUP_SECONDS).siblings or []]


def read(repo: str, name: str) -> bytes:
    """A small file's contents."""
    with _explained(f"{repo}/{name}"):
        response = get_session().get(hf_hub_url(repo, name), headers=build_hf_headers(), timeout=_LOOKUP_SECONDS)
        hf_raise_for_status(response)
        return response.content


def look_up(repo: str, name: str, seconds: float = _LOOKUP_SECONDS) -> RemoteFile:
    with _explained(f"{repo}/{name}"):
        found = get_hf_file_metadata(hf_hub_url(repo, name), timeout=seconds)
    if not found.size or not found.etag:
        raise UnavailableError(f"Hugging Face did not describe {repo}/{name}. Check HF_ENDPOINT, {_OTHER_WAYS}.")
    return RemoteFile(repo, name, found.size, found.etag)


def fetch(file: RemoteFile, folder: Path) -> Path:
    """Download into `folder`, going on from where an earlier try stopped. Only a whole file gets its real name."""
    target = folder / Path(file.name).name
    if target.exists() and target.stat().st_size == file.size:
        return target
    # Named for its version, so that the halves of two versions are never joined.
    part = folder / f"{hashlib.sha256(file.etag.encode()).hexdigest()[:16]}.part"
    part.touch()
    if part.stat().st_size < file.size:
        _append(file, part)
    if not _intact(file, part):
        part.unlink()
        raise ModelError(f"{file.repo}/{file.name} was damaged on the way. Run the command again.")
    return part.replace(target)


def _append(file: RemoteFile, part: Path) -> None:
    have = part.stat().st_size
    headers = build_hf_headers() | {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    url = hf_hub_url(file.repo, file.name)
    with _explained(file.repo), get_session().stream("GET", url, headers=headers, timeout=_STALL_SECONDS) as response:
        hf_raise_for_status(response)
        have = have if response.status_code == 206 else 0
        with part.open("ab" if have else "wb") as out, progress_bar(file.name, file.size, "B", have) as bar:
            try:
                for chunk in response.iter_bytes():
                    bar.update(out.write(chunk))
            except httpx2.TransportError:
                raise ModelError(f"The download of {file.repo} broke off. Run the command again to go on.") from None


def _intact(file: RemoteFile, part: Path) -> bool:
    if part.stat().st_size != file.size:
        return False
    if len(file.etag) != 64:  # only a large file's tag is its SHA-256
        return True
    with part.open("rb") as data:
        return hashlib.file_digest(data, "sha256").hexdigest() == file.etag


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except HFValidationError:
        raise UnavailableError(f"'{name}' is not a Hugging Face name. Check it, {_OTHER_WAYS}.") from None
    except HfHubHTTPError as error:
        status = error.response.status_code
        if status == 429 or status >= 500:  # passes, so it is no reason to settle for another model
            raise ModelError(f"Hugging Face is busy (HTTP {status}). Try again later, {_OTHER_WAYS}.") from None
        raise UnavailableError(
            f"Hugging Face will not give {name} (HTTP {status}). "
            f"Check the name, set HF_TOKEN if the model is gated, {_OTHER_WAYS}."
        ) from None
    except OfflineModeIsEnabled:
        raise ModelError(f"{name} must be downloaded, but HF_HUB_OFFLINE is set. Unset it, {_OTHER_WAYS}.") from None
    except (httpx2.HTTPError, ValueError):  # a login page in place of JSON is a ValueError
        raise ModelError(
            f"Hugging Face cannot be reached to download {name}. Check the network, {_OTHER_WAYS}."
        ) from None
