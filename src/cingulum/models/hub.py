"""Find a model's files: in a folder that the user names, in the cache, or on the model hub."""

import logging
import os
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from cingulum.errors import ModelUnavailable

# Smallest first. Publishers put these at the top or under onnx/.
GRAPH_NAMES = (
    "onnx/model_quantized.onnx",
    "model_quantized.onnx",
    "onnx/model_quint8_avx2.onnx",
    "onnx/model.onnx",
    "model.onnx",
)
HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
PROBE_SECONDS = 4.0
POOLING_FILE = "1_Pooling/config.json"
CONFIG_FILE = "config.json"
# The hub answers 401 for a model that does not exist.
_ABSENT = (401, 403, 404)


@dataclass(frozen=True, slots=True)
class ModelFiles:
    graph: Path
    tokenizer: Path
    # These two need not exist.
    pooling: Path
    config: Path


def cache_folder() -> Path:
    """The hub client's folder for derived files, worked out here because importing it is slow."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    home = Path(os.environ.get("HF_HOME") or cache / "huggingface")
    return Path(os.environ.get("HF_ASSETS_CACHE") or home / "assets").expanduser() / "cingulum"


def is_folder(model: str) -> bool:
    return not HUB_NAME.fullmatch(model)


def edition(model: str) -> str:
    """Changes when someone puts another model into the same folder."""
    files = find_local(model) if is_folder(model) else None
    return f"({files.graph.stat().st_size} bytes)" if files else ""


def find_local(model: str) -> ModelFiles | None:
    """The model's files, if they are ready on this machine."""
    return _files_in(Path(model).expanduser()) if is_folder(model) else _files_in(_cached(model))


def fetch(model: str) -> ModelFiles:
    """The model's files, downloaded and converted if they are not here yet."""
    if files := find_local(model):
        return files
    if is_folder(model):
        return _convert_folder(Path(model).expanduser())
    try:
        _download(model)
    except ModelUnavailable:
        raise
    except Exception as error:  # The hub client raises its own, its HTTP library's and the system's errors.
        raise ModelUnavailable(f"{model} could not be downloaded ({type(error).__name__})") from error
    return _installed(_cached(model), _cached(model))


def _cached(name: str) -> Path:
    return cache_folder() / re.sub(r"[^\w.-]+", "--", name)


def _files_in(folder: Path) -> ModelFiles | None:
    graph = next((folder / name for name in GRAPH_NAMES if (folder / name).is_file()), None)
    if graph is None or not (folder / "tokenizer.json").is_file():
        return None
    return ModelFiles(graph, folder / "tokenizer.json", folder / POOLING_FILE, folder / CONFIG_FILE)


def _installed(target: Path, settings: Path) -> ModelFiles:
    return ModelFiles(target / "model.onnx", target / "tokenizer.json", settings / POOLING_FILE, settings / CONFIG_FILE)


def _convert_folder(folder: Path) -> ModelFiles:
    weights = folder / "model.safetensors"
    if not all(path.is_file() for path in (weights, folder / CONFIG_FILE, folder / "tokenizer.json")):
        raise ModelUnavailable(f"{folder} does not hold tokenizer.json with model.onnx or model.safetensors")
    target = _cached(f"{folder.name}-{weights.stat().st_size}-{weights.stat().st_mtime_ns}")
    if not _files_in(target):
        _install(target, weights, folder / "tokenizer.json", folder / CONFIG_FILE, None)
    return _installed(target, folder)


def _download(model: str) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants, hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError, LocalEntryNotFoundError
    from huggingface_hub.utils import logging as hub_logging

    def get(name: str) -> Path:
        return Path(hf_hub_download(model, name, token=False, local_files_only=not online))

    def get_if_there(name: str) -> Path | None:
        try:
            return get(name)
        except (EntryNotFoundError, HfHubHTTPError) as error:
            # The client says "not found" of a lost connection too, and a model without its pooling stays wrong.
            cause = error.__cause__ if isinstance(error, LocalEntryNotFoundError) else error
            if online and not (isinstance(cause, HfHubHTTPError) and cause.response.status_code in _ABSENT):
                raise
            return None

    constants.HF_HUB_DISABLE_TELEMETRY = True  # The variable is read once, and the program may have imported it first.
    hub_logging.set_verbosity(logging.ERROR)
    if online := _hub_answers(model):
        print(f"Fetching the model {model} from the Hugging Face hub. This happens once.", file=sys.stderr)
    tokenizer = get_if_there("tokenizer.json")
    if tokenizer is None:
        cause = "the model hub does not have it" if online else "the model hub cannot be reached"
        raise ModelUnavailable(f"the model {model} is not on this machine, and {cause}")
    # The weights come last, so that a cache which has them has the rest.
    config, pooling = get_if_there(CONFIG_FILE), get_if_there(POOLING_FILE)
    if graph := next(filter(None, map(get_if_there, GRAPH_NAMES)), None):
        _install(_cached(model), graph, tokenizer, config, pooling)
    else:
        _install(_cached(model), get("model.safetensors"), tokenizer, config or get(CONFIG_FILE), pooling)


def _hub_answers(model: str) -> bool:
    """One quick try. Left to itself, the hub client spends half a minute on retries."""
    from huggingface_hub import get_session, hf_hub_url

    try:
        return get_session().head(hf_hub_url(model, "tokenizer.json"), timeout=PROBE_SECONDS).status_code < 500
    except Exception:  # noqa: BLE001  Whatever the failure, the caller reports the hub as out of reach.
        return False


def _install(target: Path, weights: Path, tokenizer: Path, config: Path | None, pooling: Path | None) -> None:
    """Fill a scratch folder and rename it, so that a reader sees all of a model or none. Racing installers queue."""
    from filelock import FileLock

    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        if _files_in(target):
            return
        staged = Path(scratch, "model")
        (staged / POOLING_FILE).parent.mkdir(parents=True)
        for source, name in ((tokenizer, "tokenizer.json"), (config, CONFIG_FILE), (pooling, POOLING_FILE)):
            if source:
                shutil.copyfile(source, staged / name)
        if weights.suffix == ".safetensors":
            from cingulum.models.conversion import convert

            convert(staged / CONFIG_FILE, weights, staged / "model.onnx")
        else:
            shutil.copyfile(weights, staged / "model.onnx")
        shutil.rmtree(target, ignore_errors=True)
        staged.rename(target)
