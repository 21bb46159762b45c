"""Half precision, where it is the quicker."""

import torch

_FAST_ON = ("avx512_bf16", "amx_bf16")  # other processors emulate it, six times slower than float32


def quick_precision(device: str = "cpu") -> torch.autocast:
    fast = device == "cuda" or any(map(torch.cpu.get_capabilities().get, _FAST_ON))
    return torch.autocast(device, torch.bfloat16, enabled=fast)
