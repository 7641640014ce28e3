"""The `llm` generator: a language model behind any OpenAI-compatible chat server."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from nlgkit import Generator, NlgkitError, Scene, UsageError, hookimpl

# Requests that wait behind each one in flight, so that a slow reply seldom leaves the rest idle.
_QUEUED = 8


class Llm(Generator):
    """Asks a language model, at the URL of an OpenAI-compatible chat server."""

    name = "llm"
    default = False

    def __init__(
        self,
        *,
        url: str,
        model: str = "default",
        prompt: Path | None = None,
        temperature: float = 0.0,
        seed: int = 0,
        max_tokens: int = 512,
        timeout: float = 60.0,
        retries: int = 3,
        concurrency: int = 4,
        cache: bool = True,
        key_env: str | None = None,
    ) -> None:
        from nlgkit.plugins.llm.cache import Cache
        from nlgkit.plugins.llm.client import Client, chat_url, read_key
        from nlgkit.plugins.llm.prompt import Prompt

        for option, value, least, most in (
            ("temperature", temperature, 0, 100),
            ("max_tokens", max_tokens, 1, 1_000_000),
            ("timeout", timeout, 0.001, 86_400),
            ("retries", retries, 0, 100),
            ("concurrency", concurrency, 1, 256),
        ):
            if not least <= value <= most:
                raise UsageError(f"llm: {option} must be from {least} to {most:,}, not {value}")
        self._url = chat_url(url)
        self._client = Client(self._url, read_key(key_env), timeout, retries, concurrency)
        self._prompt = Prompt(None if prompt is None else Path(prompt))
        self._cache = Cache() if cache else None
        self._concurrency = concurrency
        self._settings = {
            "model": model,
            "temperature": temperature,
            "seed": seed,
            "max_tokens": max_tokens,
        }
        self.batch_size = concurrency * _QUEUED

    def generate(self, scene: Scene) -> str:
        return self._ask(self._prompt.render(scene))

    def generate_batch(self, scenes: Sequence[Scene]) -> list[str | Exception]:
        # Unlike an executor's threads, these do not hold up Ctrl-C until the server answers.
        from multiprocessing.pool import ThreadPool

        prompts = [self._prompt.render(scene) for scene in scenes]
        distinct = list(dict.fromkeys(prompts))
        with ThreadPool(self._concurrency) as pool:
            replies = dict(zip(distinct, pool.map(self._try, distinct, chunksize=1), strict=True))
        return [replies[prompt] for prompt in prompts]

    def _try(self, prompt: str) -> str | Exception:
        try:
            return self._ask(prompt)
        except NlgkitError as error:
            return error

    def _ask(self, prompt: str) -> str:
        request = {**self._settings, "messages": [{"role": "user", "content": prompt}]}
        if self._cache and (text := self._cache.get(self._url, request)):
            return text
        text = self._client.complete(request)
        if self._cache:
            self._cache.put(self._url, request, text)
        return text


@hookimpl
def nlgkit_generators() -> list[type[Generator]]:
    return [Llm]
