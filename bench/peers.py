"""The tools that rvscout is measured beside. Each function returns work done a second."""

import re
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from cli import TOOLS

STEPS = 12  # packets in a program


def seconds_of(command: Sequence[str | Path], folder: Path) -> float:
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - began


def aapg(count: int, length: int, folder: Path) -> float:
    """To assembly only, which spares it the assembler and the linker."""
    seconds_of([TOOLS / "aapg", "setup"], folder)
    config = folder / "work/config.yaml"
    text = re.sub(r"total_instructions: \d+", f"total_instructions: {length}", config.read_text())
    config.write_text(re.sub(r"(rel_rv32i\.data|rel_rv32m|rel_rvc\.compute): 0", r"\1: 1", text))
    command = [TOOLS / "aapg", "gen", "--arch", "rv32", "--num_programs", str(count)]
    return count * length / seconds_of([str(word) for word in command], folder)


def rvgen(count: int, length: int, folder: Path) -> float:
    """Likewise."""
    command = [TOOLS / "rvgen", "--target", "rv32imc", "--test", "riscv_rand_instr_test", "--steps", "gen"]
    command += ["--iterations", str(count), "--gen_opts", f"+instr_cnt={length}", "--output", "rvgen"]
    return count * length / seconds_of([str(word) for word in command], folder)


def pytorch(batch: int, width: int, units: int, outputs: int) -> dict[str, float]:
    """Steps of its own fused GRU and LSTM, on one thread."""
    torch.set_num_threads(1)
    gru, lstm, head = torch.nn.GRU(width, units), torch.nn.LSTM(units, units), torch.nn.Linear(units, outputs)
    adam = torch.optim.Adam([*gru.parameters(), *lstm.parameters(), *head.parameters()], fused=True)
    inputs, wanted = torch.rand(STEPS, batch, width), torch.rand(STEPS, batch, outputs)

    def infer() -> None:
        with torch.inference_mode():
            head(lstm(gru(inputs)[0])[0])

    def train() -> None:
        adam.zero_grad()
        torch.nn.functional.huber_loss(head(lstm(gru(inputs)[0])[0]), wanted, delta=0.98).backward()
        adam.step()

    def speed(work: Callable[[], None]) -> float:
        for _ in range(20):
            work()
        began, rounds = time.perf_counter(), 0
        while time.perf_counter() - began < 1.5:
            work()
            rounds += 1
        return rounds * STEPS * batch / (time.perf_counter() - began)

    return {"inference": speed(infer), "training": speed(train)}
