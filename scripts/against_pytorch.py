"""Times gpudyno and PyTorch in turn on GPU 0, and prints the ratios.

Usage: against_pytorch.py GPUDYNO LOG_FOLDER

PyTorch gets the sizes and shapes that gpudyno chose and is timed the same way. It runs in a process of its own for
each round, so that neither finds the other on the GPU.
"""

import json
import multiprocessing
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

ROUNDS = 3
ROUNDS_END_SECONDS = 100
SUSTAIN_SECONDS = 4
SAMPLES = 7
SAMPLE_SECONDS = 0.01
REST_SECONDS = 0.05
GATE_CLOCKS = 5_000_000
CUBE = {"m": 8192, "n": 8192, "k": 8192}
PROBES = "memory.copy,host.h2d,host.d2h,gemm.fp16,gemm.bf16,gemm.fp8,gemm.int8"

Measurement = dict[str, Any]
Operation = Callable[[], object]


def comparisons(result: dict[str, Any]) -> dict[str, Measurement]:
    """The measurements to repeat in PyTorch, by title."""
    found = {}
    for measurement in result["measurements"]:
        params = measurement["params"]
        if measurement["status"] != "ok" or params.get("contended") or params.get("pinned") is False:
            continue
        found[f"{measurement['id']} {params.get('phase') or params['engine']}"] = measurement
        if measurement["id"] == "gemm.bf16":
            found["gemm.bf16 against the 8192 cube"] = {**measurement, "params": {**params, **CUBE}}
    return found


def copy(torch: Any, probe: str, size: int) -> tuple[Operation, float]:
    """The operation, and its gigabytes."""
    device = torch.randint(256, (size,), dtype=torch.uint8, device="cuda")
    if probe == "memory.copy":
        target = torch.empty_like(device)
        return lambda: target.copy_(device), 2 * size / 1e9
    host = device.cpu().pin_memory()
    target, source = (device, host) if probe == "host.h2d" else (host, device)
    return lambda: target.copy_(source, non_blocking=True), size / 1e9


def product(torch: Any, probe: str, m: int, n: int, k: int) -> tuple[Operation, float]:
    """The operation, and its TFLOP. In PyTorch's row-major terms, cuBLAS's TN product is B times A transposed."""
    a, b = torch.randn(m, k, device="cuda"), torch.randn(n, k, device="cuda")
    work = 2 * m * n * k / 1e12
    if probe == "gemm.int8":
        a, b = ((matrix * 32).clamp(-127, 127).to(torch.int8) for matrix in (a, b))
        return lambda: torch._int_mm(b, a.t()), work
    if probe == "gemm.fp8":
        a, b = a.to(torch.float8_e4m3fn), b.to(torch.float8_e4m3fn)
        one = torch.ones((), device="cuda")
        options = {"scale_a": one, "scale_b": one, "out_dtype": torch.bfloat16, "use_fast_accum": True}
        return lambda: torch._scaled_mm(b, a.t(), **options), work
    a, b = (matrix.to(torch.float16 if probe == "gemm.fp16" else torch.bfloat16) for matrix in (a, b))
    return lambda: torch.matmul(b, a.t()), work


def batch_seconds(torch: Any, operation: Operation, count: int) -> float:
    """Seconds per operation by events, behind a sleeping kernel that hides the submission."""
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    torch.cuda._sleep(GATE_CLOCKS)
    start.record()
    for _ in range(count):
        operation()
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop)) / 1e3 / count


def sustained_seconds(torch: Any, operation: Operation, estimate: float) -> float:
    """Seconds per operation over the second half of a run without gaps."""
    half = round(SUSTAIN_SECONDS / 2 / estimate)
    marks = [torch.cuda.Event(enable_timing=True) for _ in range(2)]
    for mark in marks:
        for _ in range(half):
            operation()
        mark.record()
    marks[1].synchronize()
    return float(marks[0].elapsed_time(marks[1])) / 1e3 / half


def pytorch_figure(torch: Any, measurement: Measurement) -> float:
    probe, params = measurement["id"], measurement["params"]
    if "phase" in params:
        operation, work = product(torch, probe, params["m"], params["n"], params["k"])
    else:
        operation, work = copy(torch, probe, params["bytes"])
    operation()
    estimate = batch_seconds(torch, operation, 1)
    if params.get("phase") == "sustained":
        return work / sustained_seconds(torch, operation, estimate)
    samples = []
    for _ in range(SAMPLES):
        time.sleep(REST_SECONDS if "phase" in params else 0)
        samples.append(batch_seconds(torch, operation, max(1, min(28, round(SAMPLE_SECONDS / estimate)))))
    return work / statistics.median(samples)


def pytorch_round(wanted: dict[str, Measurement]) -> dict[str, float]:
    import torch

    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name(0)}")
    figures = {}
    for title, measurement in wanted.items():
        try:
            figures[title] = pytorch_figure(torch, measurement)
        except (RuntimeError, AttributeError, TypeError) as error:
            print(f"PyTorch failed at {title}: {error}")
    return figures


def main(gpudyno: str, logs: Path) -> int:
    started = time.monotonic()
    pairs: dict[str, list[tuple[float, float]]] = defaultdict(list)
    complete = True
    for number in range(1, ROUNDS + 1):
        path = logs / f"round-{number}.json"
        command = [gpudyno, "run", "--devices=0", f"--only={PROBES}", f"--sustain={SUSTAIN_SECONDS}s", f"-o={path}"]
        # Exit 3 only says that this GPU lacks one of the types; a failure gives 1.
        complete &= subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode in (0, 3)
        if not path.exists():
            print("gpudyno saved no result, so there is nothing to compare.")
            return 1
        result = json.loads(path.read_text())
        wanted = comparisons(result)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            try:
                theirs = pool.submit(pytorch_round, wanted).result()
            except (ImportError, RuntimeError, AssertionError) as error:
                print(f"PyTorch cannot use the GPU: {error}")
                return 1
        (logs / f"round-{number}-pytorch.json").write_text(json.dumps(theirs, indent=2))
        complete &= len(theirs) == len(wanted)
        for title, figure in theirs.items():
            pairs[title].append((wanted[title]["value"], figure))
        if time.monotonic() - started > ROUNDS_END_SECONDS:
            break
    if result["origin"] == "mock":
        print("MOCK: gpudyno's figures are simulated, not measured.")
    print(f"{'Medians of the rounds':34}{'gpudyno':>10}{'PyTorch':>10}{'Ratio':>8}  Each round")
    for title, rounds in pairs.items():
        ours, peer = (statistics.median(pair[side] for pair in rounds) for side in (0, 1))
        ratios = [one / other for one, other in rounds]
        each = " ".join(f"{ratio:.3f}" for ratio in ratios)
        print(f"{title:34}{ours:10.4g}{peer:10.4g}{statistics.median(ratios):8.3f}  {each}")
    return 0 if complete and pairs else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
