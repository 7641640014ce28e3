"""Pretrained weights: from the user's folder, or from Hugging Face once and its cache after."""

from __future__ import annotations

import hashlib
import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nlgkit.errors import InputError, ModelError
from nlgkit.progress import Progress

ANSWER_SECONDS = 10  # how long a silent network is given before we say so

# ONNX Runtime reports its use to Microsoft unless this is set before it is imported. Whatever runs
# a network imports this module first.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def fetch(
    repo: str,
    revision: str,
    filename: str,
    folder: Path | None = None,
    progress: Progress | None = None,
    option: str = "--networks DIR",
) -> Path:
    """One file of a model. With `folder`, which users set by `option`, nothing is downloaded."""
    if folder is not None:
        return _in_folder(repo, filename, Path(folder))

    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(repo, filename, revision=revision)
    if isinstance(cached, str):
        return Path(cached)
    url = hub.hf_hub_url(repo, filename, revision=revision)
    bar = _bar(f"Downloading {repo}", progress)
    try:
        # The download retries for half a minute; asking first makes a dead network a quick error.
        hub.get_hf_file_metadata(url, timeout=ANSWER_SECONDS)
        return Path(hub.hf_hub_download(repo, filename, revision=revision, tqdm_class=bar))
    except Exception as error:  # the hub's errors, its HTTP client's and the disk's share no base
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise ModelError(
            f"cannot download {repo}: {cause}. Check the connection, or save {url} as "
            f"DIR/{repo.partition('/')[2]}/{filename} and pass {option}."
        ) from error


def _in_folder(repo: str, filename: str, folder: Path) -> Path:
    places = [folder / repo.partition("/")[2] / filename, folder / repo / filename]
    for place in places:
        if place.is_file():
            return place
    raise ModelError(f"the weights of {repo} are not in {folder}: expected {places[0]}")


def _bar(stage: str, progress: Progress | None) -> Any:
    """A tqdm class that draws nothing itself and reports megabytes to `progress`."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO(), disable=False)

        def display(self, *_: Any, **__: Any) -> None:
            if progress is not None:
                total = self.total and round(self.total / 1e6)
                progress(f"{stage} (MB)", round(self.n / 1e6), total)

    return Bar


def digest_of(path: Path) -> str:
    """Of a file's content. By these, caches tell that nothing has changed."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from error


def digest_files(paths: Iterable[Path]) -> str:
    """One digest for several files, wherever they lie and in whatever order they come."""
    return hashlib.sha256(" ".join(sorted(map(digest_of, paths))).encode()).hexdigest()
