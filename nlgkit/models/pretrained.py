"""Any Hugging Face model, run by transformers. Nothing else loads one, or imports PyTorch first."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from nlgkit.errors import ModelError, NlgkitError, OutputError, UsageError
from nlgkit.formats.files import cache_dir, safe_name, write_text
from nlgkit.models import hub
from nlgkit.placement import placement

T = TypeVar("T")
R = TypeVar("R")

#: The revisions that the docs' figures are from. Any other model is pinned when it is first used.
PINNED = {
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "FacebookAI/roberta-large": "722cf37b1afa9454edce342e7895e588b6ff1d59",
    "google/siglip-base-patch16-224": "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "google/flan-t5-small": "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
}
_COMMIT = re.compile("[0-9a-f]{40}")
_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
# `--device` also names ONNX Runtime's providers.
_DEVICES = {"gpu": "cuda", "tensorrt": "cuda", "rocm": "cuda", "coreml": "mps"}
# A trainer leaves its own state beside the model, and that may be larger than the weights.
_TRAINING_STATE = re.compile(r"optimizer|scheduler|rng_state|train|events|README|\.")


class Pretrained:
    """A model by its name on the hub, or in a folder. It is loaded only when it is first needed.

    Made in a plugin's constructor, it follows the run's `--device` and shows its progress there.
    """

    def __init__(
        self,
        name: str | os.PathLike[str],
        *,
        revision: str | None = None,
        device: str | None = None,
    ) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise ModelError(
                f"{os.fspath(name)} needs transformers and PyTorch: "
                'run `pip install ".[neural]"` in the nlgkit folder, or `make neural`'
            )
        self._progress = placement.get().progress
        self.device = torch_device(device or placement.get().device)
        if self.device != "cpu":
            self._check_device()
        self._name = os.path.expanduser(name)  # noqa: PTH111
        self._revision = None
        if Path(self._name).is_dir():
            self._check_folder(revision)
        elif _NAME.fullmatch(self._name) and not Path(self._name).exists():
            self._revision = _pinned(self._name, revision)
        else:
            raise UsageError(f"{self._name!r} is neither a model's folder nor a name on the hub")
        self._loaded: dict[str, Any] = {}
        self._loading = threading.Lock()

    @cached_property
    def identity(self) -> str:
        """The name with its commit, or a folder's name with a digest of what it holds."""
        if self._revision:
            return f"{self._name}@{self._revision}"
        files = (path for path in Path(self._name).iterdir() if path.is_file())
        digest = hub.digest_files(path for path in files if not _TRAINING_STATE.match(path.name))
        return f"{Path(self._name).resolve().name}@{digest[:16]}"

    def load(self, auto: str) -> Any:
        """By one of transformers' classes: `AutoConfig`, `AutoTokenizer`, `AutoModel` and so on."""
        with self._loading:
            if auto not in self._loaded:
                try:
                    self._loaded[auto] = self._load(auto)
                except NlgkitError as error:  # kept, so that it is not tried again for every item
                    self._loaded[auto] = error
        if isinstance(found := self._loaded[auto], NlgkitError):
            raise found.with_traceback(None)
        return found

    def map(
        self,
        work: Callable[[list[T]], Sequence[R]],
        items: Sequence[T],
        *,
        length: Callable[[T], int],
        size: int = 16,
    ) -> list[R]:
        """`work` on batches of like length, without gradients. Results are in the items' order."""
        import torch

        # The longest come first, so that a lack of memory shows at once.
        order = sorted(range(len(items)), key=lambda at: -length(items[at]))
        results: dict[int, R] = {}
        for start in range(0, len(order), size):
            batch = order[start : start + size]
            with quiet(), torch.inference_mode():
                try:
                    results.update(zip(batch, work([items[at] for at in batch]), strict=True))
                except torch.OutOfMemoryError:
                    raise ModelError(
                        f"{self.device} is out of memory; try smaller batches"
                    ) from None
            if self._progress:
                self._progress(f"Running {Path(self._name).name}", len(results), len(items))
        return [results[at] for at in range(len(items))]

    def _check_folder(self, revision: str | None) -> None:
        folder = Path(self._name)
        if revision:
            raise UsageError(f"{folder} is a folder, which has no revisions")
        if (folder / "config.json").is_file():
            return
        inside = sorted(path.parent.name for path in folder.glob("*/config.json"))
        advice = f"; name one of its folders, such as {inside[-1]}" if inside else ""
        if (folder / "adapter_config.json").is_file():
            advice = "; merge this adapter into its base model, and save that"
        raise ModelError(f"{folder} has no config.json, and so is no saved model{advice}")

    def _load(self, auto: str) -> Any:
        # Or transformers would ask the hub to convert a model's older weights, in the background.
        os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
        options: dict[str, Any] = {"revision": self._revision, "trust_remote_code": False}
        try:
            import transformers

            is_network = auto.startswith("AutoModel")
            if is_network:
                # Half precision is slow on most processors, and rounds differently on each.
                options["dtype"] = "float32" if self.device == "cpu" else "auto"
                options["output_loading_info"] = True
            with quiet():
                found = self._local_first(getattr(transformers, auto), options, is_network)
            return self._whole(*found).to(self.device).eval() if is_network else found
        except NlgkitError:
            raise
        except Exception as error:  # transformers raises nearly every kind
            cause = " ".join(str(error).split())[:300] or type(error).__name__
            raise ModelError(f"cannot load {self._name}: {cause}") from error

    def _local_first(self, auto: Any, options: dict[str, Any], is_network: bool) -> Any:
        """Once a part has been downloaded, the hub is not asked about it again."""
        if self._revision is None:
            return auto.from_pretrained(self._name, local_files_only=True, **options)
        # With some of its files absent, transformers makes up a tokenizer that knows no words.
        done = _notes(self._name) / f"{self._revision}-{auto.__name__}"
        if not (folder := hub.cached_folder(self._name, self._revision)):
            for stale in done.parent.glob(f"{self._revision}-*"):
                stale.unlink(missing_ok=True)
        elif done.exists():
            # By its folder, since by name the hub's client goes online even for local files.
            with suppress(Exception):
                return auto.from_pretrained(folder, local_files_only=True, **options)
        bar = {"tqdm_class": hub.bar(f"Downloading {self._name}", self._progress)}
        found = auto.from_pretrained(self._name, **options, **(bar if is_network else {}))
        with suppress(OutputError):
            write_text(done, "")
        return found

    def _whole(self, network: Any, report: dict[str, Any]) -> Any:
        """transformers fills in missing weights at random, and only logs it."""
        if missing := sorted(key for key in report["missing_keys"] if "pooler." not in key):
            raise ModelError(
                f"{self._name} lacks {len(missing)} weights of a {type(network).__name__}, "
                f"such as {missing[0]}; it was not trained for this task"
            )
        return network

    def _check_device(self) -> None:
        import torch

        try:
            torch.zeros(1).to(self.device)
        except Exception as error:  # an assertion, an import or a runtime error, by the device
            cause = str(error).partition("\n")[0][:120]
            raise UsageError(
                f"device {self.device!r} is not available to PyTorch: {cause}"
            ) from None


def torch_device(device: str) -> str:
    wanted = device.lower().removesuffix("executionprovider")
    return _DEVICES.get(wanted, wanted)


def _notes(name: str) -> Path:
    return cache_dir() / "revisions" / safe_name(name)


def _pinned(name: str, revision: str | None) -> str:
    """A commit. Without a revision: ours, or else the one that was newest at the first use."""
    if revision is not None:
        return revision if _COMMIT.fullmatch(revision) else hub.commit_of(name, revision)
    if name in PINNED:
        return PINNED[name]
    note = _notes(name) / "pinned"
    with suppress(OSError, ValueError):
        if _COMMIT.fullmatch(commit := note.read_text(encoding="ascii")):
            return commit
    commit = hub.commit_of(name, "main")
    with suppress(OutputError):
        write_text(note, commit)
    return commit


@contextmanager
def quiet() -> Iterator[None]:
    """transformers' own advice and bars are for whoever calls it, and are restored for them."""
    from transformers.utils import logging

    level, hook = logging.get_verbosity(), logging.set_tqdm_hook(_no_bar)
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        logging.set_tqdm_hook(hook)


def _no_bar(make: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return make(*arguments, **options | {"disable": True})
