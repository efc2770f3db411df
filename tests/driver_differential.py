"""Holds cuvet's model of nvcc's driver against `nvcc --dryrun`: driver_differential.py SEED COUNT TARGET=NVCC...

Each seeded command line must be refused by both or by neither, and otherwise give the same passes with the same macros.
`check` shows its passes by the #errors that they reach. The command that `matrix` runs is dry-run too.
"""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

NUMBERS = [52, 60, 75, 80, 86, 90, 100, 120]
ARCHS = ["52", "75", "80", "80", "86", "90", "90a", "100f", "120"]
MACROS = [
    "__CUDACC__",
    "__CUDACC_RDC__",
    "__CUDACC_EWP__",
    "__CUDACC_DEBUG__",
    "__CUDACC_EXTENDED_LAMBDA__",
    "__CUDACC_RELAXED_CONSTEXPR__",
    "__CUDA_ARCH_FEAT_SM90_ALL",
    "__CUDA_ARCH_SPECIFIC__",
    "__CUDA_ARCH_FAMILY_SPECIFIC__",
    "CUDA_API_PER_THREAD_DEFAULT_STREAM",
    "ONE",
    "TWO",
]
OTHERS = [
    "-rdc=true",
    "-rdc false",
    "--relocatable-device-code=true",
    "-ewp",
    "-G",
    "-dlto",
    "-O3",
    "-lineinfo",
    "--extended-lambda",
    "--expt-extended-lambda",
    "--expt-relaxed-constexpr",
    "--default-stream per-thread",
    "-default-stream=legacy",
    "-DONE",
    "-D ONE,TWO=2",
    "--define-macro=TWO",
    "-UONE",
    "-Xcompiler -DTWO",
    "-std=c++14",
    "--std c++17",
    "-std=c++20",
    "-std=gnu++17",
    "--use_fast_math",
    "--compress-mode=size",
    "-static-global-template-stub=false",
    "-Xptxas=-v",
    "-arch=sm_86",
    "-dc",
    "-rdc=1",
]


def architecture_flags(pick):
    a, b = pick.choice(ARCHS), pick.choice(ARCHS)
    return pick.choice(
        [
            f"-arch=sm_{a}",
            f"-arch=sm_{a}",
            f"-arch compute_{a}",
            f"--gpu-architecture=compute_{a} --gpu-code=sm_{b}",
            f"-arch=compute_{a} -code=sm_{a},compute_{a}",
            f"-arch=sm_{a} -code=sm_{a}",
            f"-gencode arch=compute_{a},code=sm_{a}",
            f"-gencode=arch=compute_{a},code=sm_{b}",
            f"-gencode=arch=compute_{a},code=lto_{a}",
            f"--generate-code=arch=compute_{a},code=[compute_{a},sm_{a}]",
            f"-gencode arch=compute_{a},code=sm_{a} -gencode arch=compute_{b},code=compute_{b}",
            f"-arch=sm_{a} -gencode arch=compute_{b},code=sm_{b}",
            f"-arch=sm_{a} -arch=sm_{b}",
            f"-code=sm_{a}",
            "",
        ]
    )


def write_probe():
    conditions = {"host": "!defined(__CUDA_ARCH__)"} | {f"{n}0": f"__CUDA_ARCH__ == {n}0" for n in NUMBERS}
    lines = [
        f"#if {condition} && defined({macro})\n#error {name} {macro}\n#endif\n"
        for name, condition in conditions.items()
        for macro in MACROS
    ]
    Path("probe.cu").write_text("".join(lines))
    Path("empty.cu").write_text("")


def dry_run(command, environment):
    """The macros of each pass, or the refusal."""
    run = subprocess.run([*command, "--dryrun"], capture_output=True, text=True, env=environment)
    if run.returncode != 0:
        return run.stderr.strip().splitlines()[-1]
    seen = set()
    for line in (line for line in run.stderr.splitlines() if " -E " in line):
        arch = re.search(r"-D__CUDA_ARCH__=(\d+)", line)
        defined = {name: kind == "D" for kind, name in re.findall(r' -([DU]) ?"?(\w+)', line)}
        seen |= {f"{arch[1] if arch else 'host'} {macro}" for macro in MACROS if defined.get(macro)}
    return seen


def cuvet(command, source, targets, flags, environment):
    words = ["cuvet", *command, source, "--format=json", *(f"--target={one}" for one in targets), "--", *flags]
    return json.loads(subprocess.run(words, capture_output=True, text=True, env=environment).stdout)


def predicted(findings, target):
    errors = [one for one in findings if one["severity"] == "error" and target in one["targets"]]
    refusals = [one["message"] for one in errors if one["rule"] != "error-directive"]
    return refusals[0] if refusals else {one["message"].split(": ")[1] for one in errors}


def differs(real, modelled):
    return isinstance(real, str) != isinstance(modelled, str) or (isinstance(real, set) and real != modelled)


def main(seed, count, *pairs):
    compilers = dict(pair.split("=") for pair in pairs)
    pick = random.Random(seed)
    write_probe()
    problems, refused = [], 0
    for number in range(int(count)):
        flags = " ".join([architecture_flags(pick), *pick.sample(OTHERS, pick.randint(0, 3))]).split() or ["-O2"]
        added = pick.choice(
            [{}, {}, {"NVCC_APPEND_FLAGS": pick.choice(OTHERS)}, {"NVCC_PREPEND_FLAGS": pick.choice(OTHERS)}]
        )
        environment = os.environ | added
        findings = cuvet(["check", "--quick"], "probe.cu", compilers, flags, environment)["findings"]
        # A real compile costs more than all the rest.
        compiled = list(compilers)[number % len(compilers)]
        cell = cuvet(["matrix"], "empty.cu", [compiled], flags, environment)["cells"][0]
        for target, nvcc in compilers.items():
            host = ["-ccbin", cell["command"][2], "-allow-unsupported-compiler"]
            real = dry_run([nvcc, *host, "-c", "empty.cu", *flags], environment)
            refused += isinstance(real, str)
            models = {"check": predicted(findings, target)}
            if target == compiled:
                models["matrix"] = dry_run(cell["command"], os.environ)
            for name, model in models.items():
                if differs(real, model):
                    shown = sorted(real ^ model) if isinstance(real, set) and isinstance(model, set) else (real, model)
                    problems.append(f"{name} on {target}: {' '.join(flags)} {added}: {str(shown)[:200]}")
    print(f"{count} command lines on {len(compilers)} releases; nvcc refused {refused}; {len(problems)} differences")
    assert 0 < refused < int(count) * len(compilers)
    sys.exit("\n".join(problems) or None)


main(*sys.argv[1:])
