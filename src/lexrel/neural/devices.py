"""Where a model runs, in which precision, and whether it fits."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
import torch

from lexrel.errors import LexrelError

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_SMALLER = "Choose a smaller --base, or close other programs."


def choose_device(name: str) -> torch.device:
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if name == "auto":
        return accelerator or torch.device("cpu")
    try:
        device = torch.device(name)
    except RuntimeError:
        device = torch.device("meta")
    count = torch.accelerator.device_count()
    there = accelerator and device.type == accelerator.type and (device.index or 0) < count
    if device.type != "cpu" and not there:
        choices = f"auto, cpu or {accelerator.type}" if accelerator else "auto or cpu"
        raise LexrelError(f"PyTorch sees no device {name!r} here. Use {choices}.")
    return device


def has_bfloat16(device: torch.device) -> bool:
    """In hardware. Where it is emulated it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(
        features.get(x) for x in ("avx512_bf16", "amx_bf16", "bf16")
    )


def mixed_precision(device: torch.device, wanted: bool = True) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted and has_bfloat16(device))


def free_memory(device: torch.device) -> int:
    if device.type == "cuda":
        return torch.cuda.mem_get_info(device)[0]
    free = int(psutil.virtual_memory().available)
    # psutil sees the whole machine, also from inside a container.
    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.is_file() else ""
    return min(free, int(limit) - psutil.Process().memory_info().rss) if limit.isdecimal() else free


def check_memory(needed: int, device: torch.device, job: str) -> None:
    """Linux kills a process that outgrows memory, with no word, so this is asked beforehand."""
    if needed > (free := free_memory(device)):
        raise LexrelError(
            f"{job} needs about {needed / 1e9:.1f} GB of memory on the {device.type}, and "
            f"{free / 1e9:.1f} GB is free. {_SMALLER}"
        )


@contextmanager
def explained_memory(device: torch.device) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if isinstance(error, torch.OutOfMemoryError) or "allocate memory" in str(error):
            raise LexrelError(f"The {device.type} is out of memory. {_SMALLER}") from error
        raise
