"""Programs from other generators, linked to run on a core at 0x80000000.

Each gets every kind of instruction and test that the core has. `traps` says whether it has machine
mode, and `isa` is the assembler's name for the rest.
"""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from cli import TOOLS

PROGRAMS = 40


def call(command: Sequence[object], folder: Path) -> None:
    subprocess.run([str(word) for word in command], cwd=folder, check=True, capture_output=True)


def link(isa: str, arguments: Sequence[object], output: Path) -> None:
    """A program that does not assemble is left out."""
    command = ["riscv64-unknown-elf-gcc", f"-march={isa}_zicsr_zifencei", "-mabi=ilp32", "-mcmodel=medany", "-nostdlib"]
    words = [str(word) for word in (*command, "-Wl,--no-relax", *arguments, "-o", output)]
    subprocess.run(words, cwd=output.parent, capture_output=True, check=False)


def aapg(isa: str, traps: bool, seed: int, folder: Path) -> None:
    call([TOOLS / "aapg", "setup"], folder)
    settings: dict[str, object] = {f"rel_rv32i.{kind}": 10 for kind in ("compute", "data")}
    settings |= {"rel_rv32i.ctrl": 1, "rel_rv32i.fence": 1 if traps else 0, "rel_rv32m": 4}
    if isa.endswith("c"):
        settings |= {
            "rel_rvc.compute": 5,
            "rel_rvc.sp": 1,
            "rel_rvc.data": 1,
            "rel_rvc.ctrl": 1,
            "rel_rv32c.compute": 1,
        }
    settings |= {"custom_trap_handler": str(traps).lower(), "total_instructions": 1500}
    if traps:
        settings |= {"ecause02": 3, "ecause04": 2, "ecause06": 2, "ecause11": 2, "num_calls": 2}
        settings |= {"rel_sys.csr": 1, "sections": "0x340"}
    config = folder / "work/config.yaml"
    text = config.read_text()
    for key, value in settings.items():
        text = re.sub(rf"(?m)^( +{re.escape(key)}:) [^\"\n]*$", rf"\1 {value}", text)
    config.write_text(text)
    # Its own start-up code needs a floating-point unit.
    clear = "".join(f"li x{reg}, {(reg * 0x9E3779B9) % 2**32}\n" for reg in range(1, 32))
    tail = '.section .tohost, "aw"\n.balign 8\n.globl tohost\ntohost: .dword 0\n'
    (folder / "start.S").write_text(f".section .text.init\n.globl _start\n_start:\n{clear}j main\n{tail}")
    for i in range(PROGRAMS):
        call([TOOLS / "aapg", "gen", "--arch", "rv32", "--seed", 1000 * seed + i], folder)
        stem = "work/asm/out_config_00000"
        link(isa, ["-Iwork/common", "start.S", f"{stem}.S", "-T", f"{stem}.ld"], folder / f"{i:03}.elf")


def rvgen(isa: str, traps: bool, seed: int, folder: Path) -> None:
    tests = ["rand_instr", "arithmetic_basic", "jump_stress", "loop", "rand_jump", "mmu_stress"]
    options = "+instr_cnt=1500" + (" +hint_instr_ratio=10" if isa.endswith("c") else "")
    if traps:
        options += " +illegal_instr_ratio=3 +enable_unaligned_load_store=1 +mtvec_mode=0"
    else:
        options += " +bare_program_mode=1 +no_csr_instr=1"
    for name in ("user_define.h", "user_init.s"):
        (folder / name).touch()
    sections = ". = 0x80000000; .text : { *(.text) } . = ALIGN(0x1000); .tohost : { *(.tohost) } .data : { *(.data) }"
    (folder / "link.ld").write_text(f"ENTRY(_start) SECTIONS {{ {sections} }}")
    rounds = PROGRAMS // len(tests) + 1
    for turn, test in enumerate(tests):
        command = [TOOLS / "rvgen", "--target", isa, "--test", f"riscv_{test}_test", "--steps", "gen", "--output", test]
        call(
            [*command, "--iterations", rounds, "--start_seed", 1000 * seed + 100 * turn, "--gen_opts", options], folder
        )
        for i, source in enumerate(sorted((folder / test).glob("asm_test/*.S"))):
            link(isa, ["-I.", source, "-T", "link.ld"], folder / f"{i:03}-{test}.elf")
