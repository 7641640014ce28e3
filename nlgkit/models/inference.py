"""One question to a model about many inputs: from the cache, else in batches, here or on Dask."""

from __future__ import annotations

import hashlib
import inspect
import json
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from nlgkit.errors import ModelError, NlgkitError
from nlgkit.models.answers import AnswerCache, Vector
from nlgkit.models.hub import digest_of
from nlgkit.models.machines import Cluster, usable_cores
from nlgkit.models.pretrained import Pretrained, quiet, torch_device
from nlgkit.placement import placement

T = TypeVar("T", bound=Hashable)

#: Takes the model and a batch, and gives a row of numbers for each. It runs in several threads.
Work = Callable[..., Any]

# The tokens in a batch. A processor is fastest while a batch stays in its cache.
_BATCH_ON_CPU, _BATCH_ON_GPU = 512, 8_192
_PHOTO_TOKENS = 200
_USUAL_WINDOW = 512
_loading = threading.Lock()
#: A tokenizer serves one thread at a time.
tokenizing = threading.Lock()


class Inference(Generic[T]):
    """Made in a metric's constructor, it follows the run's `--jobs`, `--device` and `--scheduler`.

    An input is a text, a `Path`, for which `work` is given name and content, or a tuple of those.
    """

    def __init__(self, model: Pretrained, work: Work, stage: str, **options: object) -> None:
        self.model, self._work, self._options, self._stage = model, work, options, stage
        self._place = placement.get()
        self._device = torch_device(self._place.device)
        self._known: dict[T, Vector] = {}
        self._fault: NlgkitError | None = None

    def __call__(self, inputs: Sequence[T]) -> list[Vector]:
        keys = {each: _key(each) for each in inputs if each not in self._known}
        cached = self._cache.get(keys.values()) if self._cache else {}
        self._known |= {each: cached[key] for each, key in keys.items() if key in cached}
        if missing := [each for each in keys if each not in self._known]:
            for answers in self._answers(missing):
                self._known |= answers
                if self._cache:
                    self._cache.put({keys[each]: vector for each, vector in answers.items()})
        return [self._known[each] for each in inputs]

    @cached_property
    def _code(self) -> str:
        return digest_of(Path(inspect.getfile(self._work)))

    @cached_property
    def _cache(self) -> AnswerCache | None:
        parts = self.model.identity, self._work.__name__, self._code, self._options, self._device
        return AnswerCache(repr(parts)) if self._place.cache else None

    def _answers(self, inputs: Sequence[T]) -> Iterator[dict[T, Vector]]:
        """Each batch's answers, as soon as it is done."""
        report = self._place.progress or (lambda *_: None)
        with ExitStack() as stack:
            run, jobs = self._start(stack)
            jobs = self._place.jobs or jobs
            pool = ThreadPoolExecutor(jobs, "nlgkit")
            stack.callback(pool.shutdown, wait=not self._place.scheduler, cancel_futures=True)
            room = _BATCH_ON_CPU if self._device == "cpu" else _BATCH_ON_GPU
            batches = _batches({each: self._size(each) for each in inputs}, room, jobs)
            begun = {pool.submit(_send, run, batch): batch for batch in batches}
            done = 0
            for future in as_completed(begun):
                yield dict(zip(begun[future], future.result(), strict=True))
                report(self._stage, done := done + len(begun[future]), len(inputs))

    def _size(self, value: Hashable) -> int:
        """In tokens."""
        if any(isinstance(part, Path) for part in (value if isinstance(value, tuple) else [value])):
            return _PHOTO_TOKENS
        text = _portable(" ".join(value) if isinstance(value, tuple) else value)
        with tokenizing:
            return len(self.model.load("AutoTokenizer")(text, verbose=False).input_ids)

    def _start(self, stack: ExitStack) -> tuple[Callable[[list[Any]], Any], int]:
        """What answers a batch, and how many it can take at once."""
        if self._place.scheduler is None:
            import torch

            stack.callback(torch.set_num_threads, torch.get_num_threads())
            stack.enter_context(quiet())
            run = partial(_answer, self.model, self._work, self._options)
            return run, usable_cores() if self._device == "cpu" else 1
        if self._fault:  # a dead scheduler is waited for once, and not once a system
            raise self._fault
        try:
            cluster = Cluster(self._place.scheduler)
        except NlgkitError as error:
            self._fault = error
            raise
        stack.callback(cluster.close)
        model = self.model._name, self.model._revision, self._device, self.model.identity
        task = partial(_on_worker, model, self._work, self._code, self._options)
        return partial(cluster.run, task), cluster.jobs


def local_model(name: str, revision: str | None) -> Pretrained:
    """The model for an `Inference`. With a cluster, the run's device is the workers' alone."""
    return Pretrained(name, revision=revision, device="cpu" if placement.get().scheduler else None)


def window(model: Pretrained) -> int:
    """How many tokens the model reads at once."""
    limit = int(model.load("AutoTokenizer").model_max_length)
    places = getattr(model.load("AutoConfig"), "max_position_embeddings", None) or _USUAL_WINDOW
    # A tokenizer that was saved without a limit says 10**30. RoBERTa keeps two places for itself.
    return limit if limit <= places else int(places) - 2


def short_identity(model: Pretrained) -> str:
    """For a signature."""
    name, _, version = model.identity.rpartition("@")
    return f"{name}@{version[:8]}"


def _key(value: Hashable) -> bytes:
    return hashlib.sha256(json.dumps(value, default=digest_of).encode()).digest()[:16]


def _batches(sizes: Mapping[T, int], room: int, jobs: int) -> Iterator[list[T]]:
    """Of like size, so that little is padding. The largest go first, to show a lack of memory."""
    ranked = sorted(sizes, key=lambda each: (-sizes[each], str(each)))
    at, left = 0, sum(sizes.values())
    while at < len(ranked):
        # The last ones are smaller, so that no job waits long for another.
        share = min(room, max(room // 4, left // jobs))
        batch = ranked[at : at + max(1, share // max(1, sizes[ranked[at]]))]
        yield batch
        at, left = at + len(batch), left - sum(sizes[each] for each in batch)


def _portable(value: Any) -> Any:
    """Another machine lacks our files, and a tokenizer refuses half a surrogate pair."""
    if isinstance(value, Path):
        return str(value), value.read_bytes()
    if isinstance(value, tuple):
        return tuple(map(_portable, value))
    return value.encode(errors="replace").decode()


def _send(run: Callable[[list[Any]], Any], batch: Sequence[Hashable]) -> Any:
    answers = run(list(map(_portable, batch)))
    if isinstance(answers, NlgkitError):
        raise answers
    return answers


def _answer(model: Pretrained, work: Work, options: dict[str, object], batch: list[Any]) -> Any:
    """A bad input or model is an answer, so that Dask does not log it as a fault of its own."""
    import torch

    torch.set_num_threads(1)  # a job is a core
    try:
        with torch.inference_mode():
            return work(model, batch, **options).float().cpu().numpy()
    except torch.OutOfMemoryError:
        return ModelError(f"{model.device} is out of memory; fewer jobs may help")
    except NlgkitError as error:
        return error


def _on_worker(
    model: tuple[Any, ...], work: Work, code: str, options: dict[str, object], batch: list[Any]
) -> Any:
    with _loading:
        loaded = _load(*model)
    if loaded.identity != model[-1] or digest_of(Path(inspect.getfile(work))) != code:
        raise ModelError("a worker has another version of nlgkit or of the model")
    return _answer(loaded, work, options, batch)


@lru_cache(maxsize=2)
def _load(name: str, revision: str | None, device: str, identity: str) -> Pretrained:
    return Pretrained(name, revision=revision, device=device)
