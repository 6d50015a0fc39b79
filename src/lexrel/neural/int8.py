"""Linear layers in 8-bit integers, through oneDNN, for x86 CPUs."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import torch
from torch import Tensor, nn

_WEIGHT_LIMIT = 63
"""Seven bits, since AVX2 adds two products in 16 bits and would overflow with eight."""


def is_available(device: torch.device) -> bool:
    is_x86 = torch.cpu.get_capabilities().get("avx2", False)
    return device.type == "cpu" and is_x86 and torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]


class _Linear(nn.Module):
    """Each token has its own scale, so its answer does not depend on the rest of the batch."""

    def __init__(self, layer: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        # A few input channels are far larger than the rest. Half of that moves into the weights.
        weights, self.bias = layer.weight.data, layer.bias
        self.evening = (weights.abs().amax(dim=0).clamp(min=1e-5) / peaks.clamp(min=1e-5)).sqrt()
        weights = weights / self.evening
        self.scales = weights.abs().amax(dim=1).clamp(min=1e-9) / _WEIGHT_LIMIT
        rounded = (weights / self.scales[:, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self.zeros = torch.zeros(len(weights), dtype=torch.int64)

    def forward(self, inputs: Tensor) -> Tensor:
        even = inputs.flatten(end_dim=-2) * self.evening
        least, most = even.amin(dim=1, keepdim=True), even.amax(dim=1, keepdim=True)
        steps = torch.maximum(-least, most).clamp(min=1e-9) / 127
        rounded = even.div_(steps).add_(128.5).to(torch.uint8)
        sums: Tensor = torch.ops.onednn.qlinear_pointwise(
            rounded,
            1.0,
            128,
            self.packed,
            self.scales,
            self.zeros,
            None,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        )
        sums = (
            sums.mul_(steps)
            if self.bias is None
            else torch.addcmul(self.bias, sums, steps, out=sums)
        )
        return sums.view(*inputs.shape[:-1], -1)


@contextmanager
def measured_peaks(model: nn.Module) -> Iterator[dict[str, Tensor]]:
    """The largest size that each linear layer sees in each input channel, while this is open."""
    peaks: dict[str, Tensor] = {}

    def measure(name: str, layer: nn.Module, inputs: tuple[Tensor]) -> None:
        sizes = inputs[0].flatten(end_dim=-2).abs().amax(dim=0).float().cpu()
        peaks[name] = torch.maximum(peaks.get(name, sizes), sizes)

    with ExitStack() as hooks:
        for name, layer in model.named_modules():
            if isinstance(layer, nn.Linear):
                hooks.enter_context(layer.register_forward_pre_hook(partial(measure, name)))
        yield peaks


def quantise(model: nn.Module, peaks: dict[str, Tensor]) -> None:
    for name, sizes in peaks.items():
        if isinstance(layer := model.get_submodule(name), nn.Linear):
            model.set_submodule(name, _Linear(layer, sizes))
