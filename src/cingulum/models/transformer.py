"""Run an ONNX transformer on texts."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from cingulum.errors import ModelUnavailable
from cingulum.models import hub

T = TypeVar("T")

# After a failed download, wait this long before the next try, so that an offline machine stays quick.
RETRY_SECONDS = 60.0


@cache
def _workers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="cingulum-model")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_workers.cache_clear)


def in_parallel(function: Callable[[T], NDArray[np.float32]], inputs: Sequence[T]) -> list[NDArray[np.float32]]:
    """One input to a core beats padded batches on a CPU, and a text's result never depends on its batch."""
    return list(map(function, inputs) if len(inputs) == 1 else _workers().map(function, inputs))


class Transformer:
    def __init__(self, files: hub.ModelFiles, max_tokens: int) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()  # For builds, and earlier imports, that the variable does not reach.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self.files = files
        self._session = onnxruntime.InferenceSession(str(files.graph), options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(files.tokenizer)).compile()
        self._truncation = Truncation(max_length=max_tokens)

    def run(self, text: str | tuple[str, str]) -> NDArray[np.float32]:
        """The graph's first output for one text, or one pair."""
        tokens = self._tokenizer.encode(text, padding=None, truncation=self._truncation)
        given = {"input_ids": tokens.ids, "token_type_ids": tokens.type_ids, "attention_mask": tokens.attention_mask}
        outputs = self._session.run(None, {name: np.array([given[name]], np.int64) for name in self._inputs})
        return np.asarray(outputs[0][0], np.float32)


class LazyTransformer:
    """Loads on first use, and remembers a failure for a while."""

    def __init__(self, model: str, max_tokens: int) -> None:
        self._model = model
        self._max_tokens = max_tokens
        self._lock = threading.Lock()
        self._loaded: Transformer | None = None
        self._failure = ""
        self._retry_at = 0.0

    def get(self) -> Transformer:
        if self._loaded is None:
            self.try_to_load()
        if self._loaded is None:
            raise ModelUnavailable(self._failure)
        return self._loaded

    def try_to_load(self) -> None:
        with self._lock:
            if self._loaded is None and time.monotonic() >= self._retry_at:
                self._load()

    def _load(self) -> None:
        try:
            self._loaded = Transformer(hub.fetch(self._model), self._max_tokens)
        except ModelUnavailable as error:
            self._failure = str(error)
        except Exception as error:  # noqa: BLE001  onnxruntime and tokenizers share no narrower class.
            self._failure = f"{self._model} could not be loaded ({str(error).splitlines()[0][:200]})"
        self._retry_at = time.monotonic() + RETRY_SECONDS


@cache
def shared(model: str, edition: str, max_tokens: int) -> LazyTransformer:
    """One copy of each model in a process, however many brains use it."""
    return LazyTransformer(model, max_tokens)
