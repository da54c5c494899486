"""How kernels are compiled, and how their cache on disk is kept from going stale."""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import is_jitted

# Without the GIL so that one visitor's fit does not hold up another's. Sums may be reordered for SIMD, but
# NaN and infinity keep their meaning.
KERNEL_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}


def kernel(function: Callable[..., Any]) -> Any:
    """Cached on disk, so that only the first run compiles."""
    _name_after_imports(function)
    try:
        return numba.njit(cache=True, **KERNEL_OPTIONS)(function)
    except RuntimeError:  # Numba found no folder that it may write to
        return numba.njit(**KERNEL_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Any:
    _name_after_imports(function)
    return numba.njit(inline="always", error_model="numpy")(function)


@contextmanager
def interruptible() -> Iterator[None]:
    """Numba turns a Ctrl+C that arrives while a kernel hands over its result into a SystemError."""
    try:
        yield
    except SystemError as error:
        cause: BaseException | None = error
        while isinstance(cause, SystemError):
            cause = cause.__cause__
        if isinstance(cause, KeyboardInterrupt):
            raise cause from None
        raise


def _name_after_imports(function: Callable[..., Any]) -> None:
    """Numba compiles other files' kernels and constants into a kernel, yet watches only the kernel's own
    file. It files the result under the qualified name, so a digest of the rest goes into that name."""
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for name, value in function.__globals__.items():
        if not name.startswith("__") and (content := _compiled_content(value, function.__module__)):
            digest.update(name.encode() + content)
    function.__qualname__ += f"_{digest.hexdigest()[:8]}"


def _compiled_content(value: Any, module: str) -> bytes:
    """What a kernel in `module` could take from this global; nothing if Numba could not use it."""
    if is_jitted(value):
        callee = inspect.unwrap(value)
        # Its name stands for what it imports in turn.
        return b"" if callee.__module__ == module else callee.__qualname__.encode() + _source(callee)
    if isinstance(value, ModuleType):
        return _source(value) if value.__name__.split(".")[0] == module.split(".")[0] else b""
    if isinstance(value, tuple):
        return b",".join(_compiled_content(item, module) for item in value)
    if isinstance(value, np.ndarray | np.generic):
        return f"{value.dtype}{value.shape}".encode() + value.tobytes()
    if isinstance(value, type):
        return " ".join(getattr(value, "_fields", ())).encode()
    return repr(value).encode() if isinstance(value, int | float | str) else b""


def _source(thing: Any) -> bytes:
    return Path(inspect.getfile(thing)).read_bytes()
