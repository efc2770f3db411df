"""Prunes and retires in a seeded program, which must then print what it did before on real toolchains.

The program is made of small parts, each with its own macros. nvcc, a C++ compiler and a C compiler read them, with
CUDA's headers and without.
"""

import argparse
import json
import random
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

FLOOR = "nvcc@11.8.."
TOOLKITS = ["cuda@11.8", "cuda@13.2"]
HOST_COMPILER = "gcc@11"
RELEASES = [9020, 10020, 11000, 11020, 11070, 11080, 12000, 13000]
COMMON = """#pragma once
#include <stdio.h>
#define STR(x) #x
#define XSTR(x) STR(x)
#define CAT(a, b) a##b
#define XCAT(a, b) CAT(a, b)
#define AT_LEAST(major, minor) (CUDART_VERSION >= (major) * 1000 + (minor) * 10)
#define SHOW(value) printf("%s %d\\n", __func__, (int)(value))
"""
MAKEFILE = """DEFINES = {defines}
with-cuda:
\t$(NVCC) -w -ccbin $(CXX) -DUSE_CUDA $(DEFINES) -c gpu.cu host.cpp plain.c runtime.c
\t$(CXX) gpu.o host.o plain.o runtime.o -o $(OUT)
without-cuda:
\t$(CXX) -w $(DEFINES) host.cpp plain.c -o $(OUT)
"""
# Not every toolkit comes with its libraries, and nvcc's start-up code needs no more than this of them.
RUNTIME = "".join(
    f"void* __cuda{name}(void) {{ return 0; }}\n"
    for name in ("RegisterFatBinary", "RegisterFatBinaryEnd", "UnregisterFatBinary", "InitModule")
)
INCLUDES = [
    "",
    "#ifdef USE_CUDA\n#include <cuda_runtime.h>\n#include <cuda.h>\n#endif",
    "#ifdef __CUDACC__\n#include <cuda.h>\n#endif",
]
# A part's extension, and the sources that include it.
READERS = [
    (".cuh", ["gpu.cu"]),
    (".cuh", ["gpu.cu"]),
    (".h", ["gpu.cu", "host.cpp", "plain.c"]),
    (".cuh", ["gpu.cu", "host.cpp"]),
    (".cu", ["gpu.cu", "plain.c"]),
]
# GUARD is a test of the release, and NAME the part's own macro. Each is what comes before a function, and its body.
GUARDED = [
    ("", "#if GUARD\nSHOW(1);\n#elif GUARD\nSHOW(2);\n#else\nSHOW(3);\n#endif"),
    ("", "#if defined(USE_CUDA) && GUARD\nSHOW(1);\n#else\nSHOW(2);\n#endif"),
    ("", "#ifdef USE_CUDA\n#if GUARD\nSHOW(1);\n#endif\n#else\nSHOW(2);\n#endif"),
    ("#if GUARD\n#define NAME\n#endif", "#ifdef NAME\nSHOW(1);\n#else\nSHOW(2);\n#endif"),
    ("#if GUARD\n#define NAME 1\n#else\n#define NAME 0\n#endif", "#if NAME\nSHOW(1);\n#endif\nUSE"),
    ("#define NAME (GUARD)", "#if NAME || defined(_WIN32)\nSHOW(1);\n#else\nSHOW(2);\n#endif"),
]
CONSTANTS = [
    "#define NAME VALUE",
    "#define NAME VALUE",
    "#ifndef NAME\n#define NAME VALUE\n#endif",
    "#ifdef USE_CUDA\n#define NAME VALUE\n#else\n#define NAME 7\n#endif",
]
USES = [
    "SHOW(NAME);",
    "{ int x = 5-NAME; SHOW(x); }",
    "puts(STR(NAME));",
    "puts(XSTR(NAME));",
    "puts(XSTR(5-NAME));",
    "{ int CAT(v, NAME) = 4; SHOW(vNAME); }",
    "SHOW(CAT(PA, TAIL));",
    "\n#ifdef NAME\nSHOW(8);\n#endif\n",
    "\n#if NAME > 0\nSHOW(9);\n#endif\n",
    "\n#define NAME_TWICE (2 * NAME)\nSHOW(NAME_TWICE);",
]


@dataclass
class Program:
    files: dict = field(default_factory=dict)
    parts: dict = field(default_factory=lambda: {"gpu.cu": [], "host.cpp": [], "plain.c": []})
    defines: list = field(default_factory=list)
    constants: list = field(default_factory=list)


def guard(chance):
    release = chance.choice(RELEASES)
    relation = chance.choice(["<", ">="])
    return chance.choice(
        [
            f"CUDART_VERSION {relation} {release}",
            f"CUDA_VERSION {relation} {release}",
            f"__CUDACC_VER_MAJOR__ {relation} {release // 1000}",
            f"{chance.choice(['', '!'])}AT_LEAST({release // 1000}, {release % 1000 // 10})",
        ]
    )


def add_part(program, number, chance):
    name = f"PART{number}X"
    if chance.random() < 0.6:
        head, body = chance.choice(GUARDED)
    else:
        value = chance.choice(["1", "-1", "(1 + 2)"])
        head, body = chance.choice(CONSTANTS).replace("VALUE", value), "USE"
        program.constants.append(f"{name}={value}")
    if body.startswith("#ifdef NAME") or head.startswith("#ifndef"):
        meddler = chance.choice(["", "build", "header"])
        if meddler == "build":
            program.defines.append(f"-D{name}=6")
        elif meddler == "header":
            program.files[f"extra{number}.h"] = f"#undef {name}\n#define {name} 6\n"
            head += f'\n#include "extra{number}.h"'
    if body.endswith("USE"):
        body = body.removesuffix("USE") + chance.choice(USES)
    text = f'#include "common.h"\n{chance.choice(INCLUDES)}\n{head}\nstatic void part{number}(void) {{\n{body}\n}}\n'
    text = text.replace("NAME", name).replace("TAIL", name[2:])
    while "GUARD" in text:
        text = text.replace("GUARD", guard(chance), 1)
    extension, readers = chance.choice(READERS)
    program.files[f"part{number}{extension}"] = text
    for reader in readers:
        program.parts[reader].append(f"part{number}{extension}")


def write(program, folder):
    (folder / ".git").mkdir(parents=True)
    main = "int main() { host(); plain();\n#ifdef USE_CUDA\ngpu();\n#endif\n}\n"
    for source, parts in program.parts.items():
        includes = "".join(f'#include "{part}"\n' for part in parts)
        calls = "".join(f"{Path(part).stem}();\n" for part in parts)
        linkage = '#ifdef __cplusplus\nextern "C"\n#endif\n'
        program.files[source] = f"{includes}{linkage}void {Path(source).stem}(void) {{\n{calls}}}\n"
    program.files["host.cpp"] += f'extern "C" void gpu(), plain();\n{main}'
    program.files["common.h"] = COMMON
    program.files["runtime.c"] = RUNTIME
    program.files["Makefile"] = MAKEFILE.format(defines=" ".join(program.defines))
    for name, text in program.files.items():
        (folder / name).write_text(text)


def compiler(name):
    toolchains = json.loads(subprocess.check_output(["cuvet", "toolchain", "list", "--format=json"]))["toolchains"]
    return next(one["compiler"] for one in toolchains if f"{one['name']}.".startswith(f"{name}.") and one["compiler"])


def outputs(folder, compilers, host_compiler):
    program = folder.parent / "program"
    printed = {}
    for goal in [["without-cuda"], *(["with-cuda", f"NVCC={nvcc}"] for nvcc in compilers)]:
        subprocess.run(["make", "-s", *goal, f"CXX={host_compiler}", f"OUT={program}"], cwd=folder, check=True)
        printed[goal[-1]] = subprocess.check_output([program], text=True).splitlines()
    return printed


def prune(folder, *options):
    command = ["cuvet", "prune", "--fix", "--format=json", *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode in (0, 3), done.stderr
    return json.loads(done.stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--parts", type=int, default=300)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    folder = options.scratch.resolve() / "project"
    shutil.rmtree(options.scratch, ignore_errors=True)
    program = Program()
    for number in range(options.parts):
        add_part(program, number, chance)
    write(program, folder)
    compilers = [compiler(name) for name in TOOLKITS]
    host_compiler = compiler(HOST_COMPILER)
    before = outputs(folder, compilers, host_compiler)

    def compare(step):
        for build, lines in outputs(folder, compilers, host_compiler).items():
            assert lines == before[build], f"after {step}, {build} differs: {sorted(set(lines) ^ set(before[build]))}"

    pruned = prune(folder, f"--target={FLOOR}")
    assert not pruned["unanalyzed"], pruned["unanalyzed"]
    compare("prune")
    macros = program.constants + [f"{offer['macro']}={offer['replacement']}" for offer in pruned["offers"]]
    retired = prune(folder, *(f"--retire={macro}" for macro in macros))
    compare("--retire")

    # To do nothing would pass all of the above.
    pruned_files = {change["file"] for change in pruned["changes"]}
    retired_count = len(macros) - len(retired["unanalyzed"])
    print(f"{len(pruned_files)} of {options.parts} parts pruned, {retired_count} of {len(macros)} macros retired")
    assert len(pruned_files) > options.parts / 8
    assert retired_count > len(macros) / 5


main()
