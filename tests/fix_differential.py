"""Runs programs before and after `check --fix`: fix_differential.py [--seed N] [--per-construct N] SCRATCH

Each program puts one fixable construct into one setting: a macro, a quoted or pasted argument, an overload, an arm for
optional CUDA, a shared header. It is built with the headers of the oldest and the newest release, and linked with a
stand-in for the runtime that prints each request. After the fix, every build that worked must print what it did. So
must the newest release, wherever `check` has no error left, and in most settings it must have none.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

OLD, NEW = "11.8", "13.2"
TARGETS = [f"nvcc@{OLD}+gcc@11", f"nvcc@{NEW}+gcc@12", "nvcc@12.2+msvc@19.38", "clang@19+cuda@12.2"]

RUNTIME = r"""
#include <cstdio>
#include <cuda.h>
#include <cuda_runtime_api.h>
#define SAY(...) (printf(__VA_ARGS__), cudaSuccess)
extern "C" {
void** __cudaRegisterFatBinary(void*) { return nullptr; }
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**) { return 0; }
}
cudaError_t cudaDeviceSynchronize() { return SAY("wait\n"); }
cudaError_t cudaGetDeviceCount(int* count) { *count = 3; return cudaSuccess; }
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  *value = attribute == cudaDevAttrPciBusId ? device + 1 : attribute == cudaDevAttrClockRate ? 1000 + device : 0;
  return cudaSuccess;
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  *properties = {};
  properties->pciBusID = device + 1;
#if CUDART_VERSION < 13000
  properties->clockRate = 1000 + device;
#endif
  return cudaSuccess;
}
#if CUDART_VERSION < 13000
cudaError_t cudaThreadSynchronize() { return SAY("wait\n"); }
cudaError_t cudaMemPrefetchAsync(const void*, size_t size, int device, cudaStream_t) {
  return SAY("prefetch %zu to %d\n", size, device);
}
cudaError_t cudaGraphAddDependencies(cudaGraph_t, const cudaGraphNode_t*, const cudaGraphNode_t*, size_t count) {
  return SAY("%zu edges\n", count);
}
CUresult cuCtxCreate(CUcontext*, unsigned flags, CUdevice device) {
  return CUresult(SAY("context %u on %d\n", flags, device));
}
#else
cudaError_t cudaMemPrefetchAsync(const void*, size_t size, cudaMemLocation place, unsigned, cudaStream_t) {
  return SAY("prefetch %zu to %d\n", size, place.type == cudaMemLocationTypeHost ? cudaCpuDeviceId : place.id);
}
cudaError_t cudaGraphAddDependencies(cudaGraph_t, const cudaGraphNode_t*, const cudaGraphNode_t*,
                                     const cudaGraphEdgeData*, size_t count) {
  return SAY("%zu edges\n", count);
}
CUresult cuCtxCreate(CUcontext*, CUctxCreateParams*, unsigned flags, CUdevice device) {
  return CUresult(SAY("context %u on %d\n", flags, device));
}
#endif
"""


@dataclass(frozen=True)
class Construct:
    """In `expression`, <<name>> marks the token at fault. `locals` and `globals` declare what it needs."""

    header: str
    expression: str
    locals: str = ""
    globals: str = ""
    # What a fix writes, which the project may have a use for too.
    successor: str = "unused"
    is_c: bool = False
    suffix: str = ".cpp"
    is_fixable: bool = True


@dataclass(frozen=True)
class Setting:
    """`source` and `header` have holes for the parts of a construct."""

    source: str
    header: str = ""
    is_fixable: bool = True
    # Another source, which includes the header.
    c_source: bool = False
    builds_without_cuda: bool = False
    line_end: str = "\n"


API = "cuda_runtime_api.h"
PROPERTIES = "struct cudaDeviceProp all[2]; cudaGetDeviceProperties(all + 1, 2);"
AFFINE = "struct Affine : thrust::unary_function<int, int> { int a, b; int operator()(int x) { return a * x + b; } };"
KIND = """static int kind(cufftResult result) {
  int notes = 0;
  switch (result) {
    case CUFFT_INVALID_VALUE:
      ++notes;
    case CUFFT_PARSE_ERROR: return notes + 10;
    case CUFFT_LICENSE_ERROR:
      return 20;
    default:
      return 30;
  }
}"""
CONSTRUCTS = {
    "rename": Construct(API, "<<cudaThreadSynchronize>>()", successor="cudaDeviceSynchronize", is_c=True),
    "qualified": Construct(API, "::<<cudaThreadSynchronize>>()", successor="cudaDeviceSynchronize"),
    "member": Construct(API, "all[1].<<clockRate>>", PROPERTIES, successor="cudaDevAttrClockRate", is_c=True),
    "pointer": Construct(API, "(all + 1)-><<clockRate>> / 2", PROPERTIES, is_c=True),
    "stored": Construct(API, "all[1].<<clockRate>>", PROPERTIES + " all[1].clockRate |= 4096;", is_fixable=False),
    "context": Construct("cuda.h", "<<cuCtxCreate>>(&context, 4, 1)", "CUcontext context;", is_c=True),
    "prefetch": Construct(API, '<<cudaMemPrefetchAsync>>("", 8, cudaCpuDeviceId, 0)', is_c=True),
    "default": Construct(API, '::<<cudaMemPrefetchAsync>>("", 8, 1)'),
    "edges": Construct(API, "<<cudaGraphAddDependencies>>(0, 0, 0, 5)", is_c=True),
    "case": Construct("cufft.h", "<<kind>>(CUFFT_INVALID_VALUE)", globals=KIND, is_c=True),
    "base": Construct("thrust/functional.h", "<<f>>(10)", "Affine f{{}, 3};", AFFINE),
    "word": Construct(API, "(6 <<xor>> 3)"),
    "typedef": Construct("stdlib.h", "(<<ushort>>)70000"),
    "constant": Construct("math.h", "<<M_PI>> * 100"),
    "promoted": Construct(API, "<<max>>(a, b)", "unsigned char a = 200, b = 100;", suffix=".cu"),
    "undefined": Construct(
        API, "<<min>>(Tile::kSide, n)", "int n = 9;", "struct Tile { static const int kSide = 4; };", suffix=".cu"
    ),
}

SHOW = 'printf("%ld\\n", (long)(VALUE));'
TOP = "#include <stdio.h>\nINCLUDE\nGLOBALS\n"
SHARED = "#pragma once\n" + TOP + f"static inline void run(void) {{ LOCALS {SHOW} }}\n"
CALLER = '#include "own.h"\nint main(void) { run(); return 0; }\n'


def program(declarations, body):
    return f"{TOP}{declarations}\nint main() {{\nLOCALS\n{body}\n}}\n"


SETTINGS = {
    "plain": Setting(program("", SHOW), line_end="\r\n"),
    "branch": Setting(program("int zero;", 'if (zero) puts("then"); else VALUE;\nputs("after");')),
    "body": Setting(program(f"#define RUN() \\\n  {SHOW}", "RUN()\nRUN()")),
    "argument": Setting(program('#define SAY(x) printf("%ld %ld\\n", long(x), long(sizeof(x)))', "SAY(VALUE);")),
    "quoted": Setting(program('#define SAY(x) printf("%s %ld\\n", #x, long(x))', "SAY(VALUE);"), is_fixable=False),
    "forwarded": Setting(
        program('#define TELL(x) printf("%s %ld\\n", #x, long(x))\n#define SAY(x) TELL(x)', "SAY(VALUE);"),
        is_fixable=False,
    ),
    "pasted": Setting(
        program(
            'int own_NAME = 7;\n#define SAY(name) printf("%ld\\n", long(BEFORE name AFTER) + own_##name)', "SAY(NAME);"
        ),
        is_fixable=False,
    ),
    "overload": Setting(
        program(
            'void say(unsigned char) { puts("narrow"); }\n'
            'template <class T> void say(T value) { printf("%zu %ld\\n", sizeof value, long(value)); }',
            "say(VALUE);",
        )
    ),
    "initializer": Setting(
        program(
            "struct Pair { double first, second; };",
            'const auto& kept = VALUE;\nPair pair{1, double(VALUE)};\nprintf("%g %g\\n", double(kept), pair.second);',
        ),
        is_fixable=False,
    ),
    "hidden": Setting(
        f'{TOP}namespace gpu {{\nstruct Api {{\nint SUCCESSOR() {{ return puts("own"); }}\n'
        f"void run() {{ LOCALS {SHOW} }}\n}};\n}}\nint main() {{ gpu::Api().run(); }}\n",
        is_fixable=False,
    ),
    "redefined": Setting(program('#define SUCCESSOR() puts("own")', SHOW), is_fixable=False),
    "late": Setting(
        f"#include <stdio.h>\nint early() {{ return 1; }}\nINCLUDE\nGLOBALS\nint main() {{ LOCALS {SHOW} }}\n"
    ),
    "fragment": Setting(
        f'{TOP}namespace detail {{\n#include "own.h"\n}}\nint main() {{ detail::run(); }}\n',
        f"inline void run() {{ LOCALS {SHOW} }}\n",
        is_fixable=False,
    ),
    "optional": Setting(
        "#include <stdio.h>\n#ifdef WITH_CUDA\nINCLUDE\nGLOBALS\n#endif\n"
        f'int main() {{\n#ifdef WITH_CUDA\nLOCALS {SHOW}\n#endif\nputs("done");\n}}\n',
        builds_without_cuda=True,
    ),
    "header": Setting(CALLER, SHARED),
    "c": Setting(CALLER, SHARED, c_source=True),
}


def run(*command, cwd=None):
    return subprocess.run([str(word) for word in command], cwd=cwd, capture_output=True, text=True)


class Toolkit:
    def __init__(self, release, gcc, scratch):
        listed = json.loads(run("cuvet", "toolchain", "list", "--format=json", cwd="/").stdout)["toolchains"]
        cuda = next(one for one in listed if one["name"] == f"cuda@{release}")
        self.host = next(one["compiler"] for one in listed if one["name"].startswith(f"gcc@{gcc}."))
        self.nvcc = cuda["compiler"]
        self.flags = ["-DWITH_CUDA", f"-I{cuda['root']}/include", f"-I{cuda['root']}/include/cccl"]
        self.runtime = scratch / f"runtime-{release}.o"
        (scratch / "runtime.cpp").write_text(RUNTIME)
        done = run(self.host, "-c", *self.flags, scratch / "runtime.cpp", "-o", self.runtime)
        assert done.returncode == 0, done.stderr

    def output(self, source, with_cuda=True):
        """What the program prints, or the compiler's refusal."""
        if source.suffix == ".cu":
            alone = ["-cudart=none", "-cudadevrt=none", "--no-device-link"]
            command = [self.nvcc, "-ccbin", self.host, "-std=c++17", "-arch=compute_80", *alone, self.runtime, source]
        else:
            language = ["-x", "c", "-std=gnu11"] if source.suffix == ".c" else ["-std=c++17"]
            command = [self.host, self.runtime, *(self.flags if with_cuda else []), *language, source]
        executable = source.with_name("program")
        done = run(*command, "-w", "-o", executable)
        if done.returncode != 0:
            return f"does not build: {done.stderr[:600]}"
        ran = subprocess.run([executable], capture_output=True, text=True, timeout=60)
        return f"status {ran.returncode}: {ran.stdout}"


class Case:
    def __init__(self, construct, setting, project):
        self.name = f"{construct}-{setting}"
        self.construct, self.setting = CONSTRUCTS[construct], SETTINGS[setting]
        self.folder = project / self.name
        self.folder.mkdir()
        self.sources = [self.write("main" + self.construct.suffix, self.setting.source)]
        if self.setting.header:
            self.write(f"{self.name}.h", self.setting.header)
        if self.setting.c_source:
            self.sources.append(self.write("other.c", self.setting.source))

    def write(self, name, text):
        before, rest = self.construct.expression.split("<<")
        word, after = rest.split(">>")
        holes = {
            "own.h": f"{self.name}.h",
            "INCLUDE": f"#include <{self.construct.header}>",
            "BEFORE": before,
            "NAME": word,
            "AFTER": after,
            "SUCCESSOR": self.construct.successor,
            "VALUE": before + word + after,
            "LOCALS": self.construct.locals,
            "GLOBALS": self.construct.globals,
        }
        text = re.sub("|".join(map(re.escape, holes)), lambda hole: holes[hole[0]], text)
        (self.folder / name).write_text(text, newline=self.setting.line_end)
        return self.folder / name

    def outputs(self, toolkit):
        return {source.name: toolkit.output(source) for source in self.sources}

    def outputs_without_cuda(self, toolkit):
        return toolkit.output(self.sources[0], with_cuda=False) if self.setting.builds_without_cuda else None

    def record(self, old):
        self.expected = self.outputs(old)
        self.expected_without_cuda = self.outputs_without_cuda(old)
        assert all(text.startswith("status 0") for text in self.expected.values()), (self.name, self.expected)

    def problems(self, old, new, faults):
        """`faults` has what `check` still holds against each source."""
        left = [fault for source in self.sources for fault in faults.get(f"{self.name}/{source.name}", [])]
        if left and self.construct.is_fixable and self.setting.is_fixable:
            yield f"not fixed: {left}"
        is_ok_on_new = not any(TARGETS[1] in targets for _, targets in left)
        for release, toolkit in [(OLD, old), (NEW, new)][: 1 + is_ok_on_new]:
            if (printed := self.outputs(toolkit)) != self.expected:
                yield f"on {release}: {printed}, and before: {self.expected}"
        if (printed := self.outputs_without_cuda(old)) != self.expected_without_cuda:
            yield f"without CUDA: {printed}"


def fits(construct, setting):
    # The driver's names are macros, so the string of their expansion differs between releases.
    if construct.header == "cuda.h" and setting is SETTINGS["forwarded"]:
        return False
    return (construct.is_c or not setting.c_source) and (construct.suffix != ".cu" or not setting.builds_without_cuda)


def choose_pairs(seed, count):
    """Deals the settings out in turn, so that each is used about as often."""
    deck = list(SETTINGS)
    random.Random(seed).shuffle(deck)
    for name, construct in CONSTRUCTS.items():
        # These take ten times as long to build.
        is_dear = construct.suffix == ".cu" or "/" in construct.header
        dealt = [one for one in deck if fits(construct, SETTINGS[one])][: max(1, count // 2) if is_dear else count]
        deck = [one for one in deck if one not in dealt] + dealt
        yield from ((name, setting) for setting in dealt)


def fix(project):
    targets = [f"--target={target}" for target in TARGETS]
    done = run("cuvet", "check", "--fix", "--format=json", *targets, "--", "-std=c++17", "-DWITH_CUDA", cwd=project)
    assert done.returncode in (0, 1, 3), done.stderr
    report = json.loads(done.stdout)
    faults = {}
    for finding in report["findings"]:
        for source in finding["sources"] if finding["severity"] == "error" else []:
            faults.setdefault(source["file"], []).append(
                (f"{finding['message']}: {finding['help']}", source["targets"])
            )
    for entry in report["unanalyzed"]:
        faults.setdefault(entry["file"], []).append((entry["reason"], entry["targets"]))
    return faults


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--per-construct", type=int, default=4)
    parser.add_argument("--only", default="", help="the cases with this in their name")
    parser.add_argument("scratch", type=Path)
    options = parser.parse_args()
    project = options.scratch.resolve() / "project"
    shutil.rmtree(options.scratch, ignore_errors=True)
    (project / ".git").mkdir(parents=True)
    old, new = Toolkit(OLD, 11, project.parent), Toolkit(NEW, 12, project.parent)
    pairs = [pair for pair in choose_pairs(options.seed, options.per_construct) if options.only in "-".join(pair)]
    cases = [Case(*pair, project) for pair in pairs]
    assert cases
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda case: case.record(old), cases))
        faults = fix(project)
        problems = pool.map(lambda case: [f"{case.name}: {text}" for text in case.problems(old, new, faults)], cases)
        sys.exit("\n".join(text for texts in problems for text in texts) or None)


main()
