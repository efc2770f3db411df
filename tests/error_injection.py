"""Puts plain errors where they are easy to lose: error_injection.py [--replay] [--seed N] [--per-site N] SCRATCH

Each site is sound code with a hole. With an error in the hole, no target that compiles that line may be `ok`. With
sound code in it, the file must be fully analysed, and `ok` wherever it builds. With --replay, real nvcc confirms a
sample of both.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

OLD, MIDDLE, NEW = "nvcc@11.8+gcc@11", "nvcc@12.9+gcc@12", "nvcc@13.2+gcc@12"
MSVC, CLANG, HIP = "nvcc@12.9+msvc@19.38", "clang@19+cuda@12.2", "hip@5.7"
NVCC = frozenset({OLD, MIDDLE, NEW})
ALL = NVCC | {MSVC, CLANG, HIP}
NONE = frozenset()
REPLAYED_CASES = 24

DECLARATIONS = """struct Point { int x, y; };
struct Opaque;
__host__ __device__ inline int twice(int n) { return 2 * n; }
"""


@dataclass(frozen=True)
class Site:
    """The hole is STATEMENT, with an `int n` in scope, or EXPRESSION."""

    code: str
    compiled_by: frozenset = ALL
    # The targets that lack a name in the sound code.
    broken_on: frozenset = NONE
    on_device: bool = False
    head: str = ""
    in_header: bool = False


@dataclass(frozen=True)
class Fault:
    text: str
    is_expression: bool = False
    refused_by: frozenset = ALL
    # Whether nvcc refuses it itself, or leaves that to the host compiler.
    nvcc_refuses_on_device: bool = True


def host(body):
    return f"int use(int n) {{\n{body}\nreturn n;\n}}"


def kernel(body):
    return f"__global__ void use(int* out) {{\nint n = *out;\n{body}\n*out = n;\n}}"


def arm(condition, code):
    return f"#if {condition}\n{code}\n#endif"


def on_windows(body, header=""):
    head = arm("defined(_WIN32)", f"#include <{header}>") if header else ""
    return Site(host(arm("defined(_WIN32)", body)), frozenset({MSVC}), head=head)


def on_hip(body, function=host):
    head = arm("defined(__HIPCC__)", "#include <hip/hip_runtime.h>")
    return Site(function(arm("defined(__HIPCC__)", body)), frozenset({HIP}), on_device=function is kernel, head=head)


# Whichever toolkit is local, it lacks either the first two names or the last two.
REMOVED = frozenset({NEW})
ADDED = ALL - {NEW}
TEMPLATE_CALL = "\nint call() { return use<::Point>(1); }"
SITES = {
    "function": Site(host("STATEMENT")),
    "template": Site("template <class Point> " + host("STATEMENT") + TEMPLATE_CALL),
    "member-of-template": Site(
        f"template <class Point> struct Box {{\n{host('STATEMENT')}\n}};\nint call() {{ return Box<Point>().use(1); }}"
    ),
    "generic-lambda": Site(host("auto add = [&](auto) {\nSTATEMENT\n};\nadd(1);")),
    "kernel": Site(kernel("STATEMENT"), on_device=True),
    "kernel-template": Site(
        f"template <class Point> {kernel('STATEMENT')}\nvoid call(int* out) {{ use<Point><<<1, 1>>>(out); }}",
        on_device=True,
    ),
    "device-pass": Site(
        "__host__ __device__ " + host(arm("defined(__CUDA_ARCH__)", "STATEMENT")), ALL - {HIP}, on_device=True
    ),
    "host-pass": Site("__host__ __device__ " + host(arm("!defined(__CUDA_ARCH__)", "STATEMENT"))),
    "old-release": Site(host(arm("defined(__NVCC__) && CUDART_VERSION < 12000", "STATEMENT")), frozenset({OLD})),
    "new-release": Site(host(arm("defined(__NVCC__) && __CUDACC_VER_MAJOR__ >= 13", "STATEMENT")), frozenset({NEW})),
    "header": Site("inline " + host("STATEMENT"), in_header=True),
    "template-in-header": Site("template <class Point> " + host("STATEMENT") + TEMPLATE_CALL, in_header=True),
    "macro-argument": Site("#define ADD(value) n += (value)\n" + host("ADD(EXPRESSION);")),
    "alignas": Site("struct alignas(sizeof(EXPRESSION)) Aligned { char c; };"),
    "align": Site("struct __align__(sizeof(EXPRESSION)) Aligned { char c; };"),
    "launch-bounds": Site("__global__ void __launch_bounds__(32 * sizeof(EXPRESSION)) use() {}", on_device=True),
    "windows": on_windows("STATEMENT"),
    "windows-runtime-same": on_windows("n += _aligned_msize(nullptr, 8, 0) + EXPRESSION;", "malloc.h"),
    "windows-sdk-next": on_windows(
        "LARGE_INTEGER time;\nQueryPerformanceCounter(&time);\nSTATEMENT\nn += time.QuadPart;", "windows.h"
    ),
    "windows-sdk-same": on_windows("DWORD ticks = GetTickCount() + EXPRESSION;\nn += ticks;", "windows.h"),
    "windows-sdk-argument": on_windows("Sleep(EXPRESSION);", "windows.h"),
    "windows-sdk-function": Site(
        arm("defined(_WIN32)", "DWORD WINAPI use(_In_ LPVOID) {\nint n = 0;\nSTATEMENT\nreturn n;\n}"),
        frozenset({MSVC}),
        head=arm("defined(_WIN32)", "#include <windows.h>"),
    ),
    "hip": on_hip("STATEMENT"),
    "hip-next": on_hip("hipStream_t stream;\nn += hipStreamCreate(&stream);\nSTATEMENT"),
    "hip-same": on_hip("n += hipDeviceSynchronize() + EXPRESSION;"),
    "hip-argument": on_hip("n += hipSetDevice(EXPRESSION);"),
    "hip-kernel-same": on_hip("n += __lane_id() + EXPRESSION;", kernel),
    "removed-member-same": Site(host("cudaDeviceProp device{};\nn += device.clockRate + EXPRESSION;"), ALL, REMOVED),
    "removed-function-next": Site(
        host("auto status = cudaThreadSynchronize();\nSTATEMENT\nn += status;"), ALL, REMOVED
    ),
    "removed-function-argument": Site(
        host("cudaThreadSetLimit(cudaLimitStackSize, EXPRESSION);"), ALL - {HIP}, REMOVED | {HIP}
    ),
    "removed-member-condition": Site(host("if (cudaDeviceProp().clockRate) {\nSTATEMENT\n}"), ALL, REMOVED),
    "added-type-same": Site(host("n += sizeof(double4_16a) + EXPRESSION;"), ALL, ADDED),
    "added-type-next": Site(host("double4_16a vector{};\nSTATEMENT\nn += vector.x;"), ALL, ADDED),
    "added-type-parameter": Site("int use(double4_16a, int n) {\nSTATEMENT\nreturn n;\n}", ALL, ADDED),
}

EXPRESSIONS = [
    "undeclared_value",
    "_undeclared_value",
    "__undeclared_function(1)",
    "_aligned_maloc(8, 8)",
    "GetTickCont()",
    "hipDeviceSynchronise()",
    "HIP_UNDECLARED",
    "rocUndeclared",
    "cudaDeviceSynchronise()",
    "std::undeclared_value",
    # Windows and HIP have these, but only as members.
    "QuadPart",
    "gcnArchName",
    "Point().z",
    "Point().QuadPart",
    "Point().gcnArchName",
    "dim3().w",
    "cudaDeviceProp().nmae",
    "twice(1, 2)",
    "twice()",
    'twice("text")',
    "twice(Point())",
    "(Point() + 1)",
    "Point().x()",
    "twice(1 +)",
    "twice(1 2)",
    "sizeof(Opaque)",
]
STATEMENTS = [
    "Undeclared value;",
    "_Undeclared value;",
    "DWROD value = 0;",
    "hipStraem_t value;",
    "cudaStraem_t value;",
    "Opaque value;",
    'int value = "text";',
    "int* value = n;",
    "const int value = 1; value = 2;",
    "int value = 1; int value = 2;",
    "n = 1 n = 2;",
    "if n { n = 1; }",
    "goto nowhere;",
    'static_assert(sizeof(Point) == 1, "wrong size");',
]
# To Clang these are warnings, most of which are errors by default. Nothing is claimed of MSVC.
STRICT = ALL - {MSVC}
FAULTS = [
    *(Fault(text, is_expression=True) for text in EXPRESSIONS),
    *(Fault(text) for text in STATEMENTS),
    Fault("struct Local { void get() { return 1; } }; Local().get();", refused_by=STRICT),
    Fault("struct Local { void get() throw(int) {} }; Local().get();", refused_by=STRICT),
    Fault("Point value{.y = 1, .x = 2};", refused_by=NVCC),
    Fault("auto int value = 1;", refused_by=NVCC),
    *(
        Fault(text, refused_by=STRICT, nvcc_refuses_on_device=False)
        for text in [
            "struct Local { int get(int i) { if (i) return; return 1; } }; n += Local().get(n);",
            "bool value = n; value++;",
            "char value{300};",
            "Point* value = &Point();",
        ]
    ),
]


@dataclass(frozen=True)
class Case:
    site_name: str
    number: int
    fault: Fault | None

    @property
    def site(self):
        return SITES[self.site_name]

    @property
    def name(self):
        return f"{self.site_name}-{self.number}"

    def refusing_targets(self):
        if self.fault is None:
            return NONE
        is_tolerated = self.site.on_device and not self.fault.nvcc_refuses_on_device
        return (self.site.compiled_by & self.fault.refused_by) - (NVCC if is_tolerated else NONE)

    def write(self, folder):
        fault = self.fault or Fault("twice(1)", is_expression=True)
        statement = f"n += {fault.text};" if fault.is_expression else fault.text
        code = DECLARATIONS + self.site.code.replace("STATEMENT", statement).replace("EXPRESSION", fault.text) + "\n"
        if self.site.in_header:
            (folder / f"{self.name}.cuh").write_text(code)
            code = f'#include "{self.name}.cuh"\n'
        (folder / f"{self.name}.cu").write_text(f"#include <cuda_runtime.h>\n{self.site.head}\n{code}")

    def __str__(self):
        return f"{self.name}.cu with `{self.fault.text}`" if self.fault else f"{self.name}.cu, which is sound,"


def choose_cases(chance, per_site):
    for name, site in SITES.items():
        yield Case(name, 0, None)
        fitting = [fault for fault in FAULTS if fault.is_expression or "STATEMENT" in site.code]
        cases = [Case(name, number, fault) for number, fault in enumerate(fitting, 1)]
        cases = [case for case in cases if case.refusing_targets() - site.broken_on]
        yield from chance.sample(cases, min(per_site, len(cases)))


def cuvet(folder, command, cases, targets, *options):
    words = [
        "cuvet",
        command,
        *(f"{case.name}.cu" for case in cases),
        *(f"--target={name}" for name in sorted(targets)),
    ]
    words += [*options, "--format=json", "--", "-std=c++17", "-arch=sm_80"]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    assert done.returncode in (0, 1, 3), f"cuvet {command} ended with status {done.returncode}\n{done.stderr}"
    return json.loads(done.stdout)


def check(folder, cases):
    report = cuvet(folder, "check", cases, ALL, "--no-cache")
    failing, unknown, reasons = defaultdict(set), defaultdict(set), {}
    for finding in report["findings"]:
        for source in finding["sources"] if finding["severity"] == "error" else []:
            failing[Path(source["file"]).stem].update(source["targets"])
    for entry in report["unanalyzed"]:
        unknown[Path(entry["file"]).stem].update(entry["targets"])
        reasons[Path(entry["file"]).stem] = entry["reason"]
    for stem in reasons.keys() - {case.name for case in cases}:
        yield f"an entry belongs to no case: {reasons[stem]}"
    for case in cases:
        if missed := case.refusing_targets() - failing[case.name] - unknown[case.name]:
            yield f"{case} is ok on {' '.join(sorted(missed))}"
        if case.fault:
            continue
        if case.name in reasons:
            yield f"{case} is not analysed: {reasons[case.name]}"
        # An error that the sound code draws would pass for the injected one.
        if blamed := failing[case.name] - case.site.broken_on:
            yield f"{case} fails on {' '.join(sorted(blamed))}"


def replay(folder, cases, chance):
    pairs = [
        (case, target) for case in cases for target in sorted(case.refusing_targets() & NVCC - case.site.broken_on)
    ]
    by_target = defaultdict(set)
    for case, target in chance.sample(pairs, min(REPLAYED_CASES, len(pairs))):
        by_target[target] |= {case, Case(case.site_name, 0, None)}
    for target, chosen in sorted(by_target.items()):
        results = {
            cell["file"]: cell["result"] for cell in cuvet(folder, "matrix", chosen, {target}, "--offline")["cells"]
        }
        for case in chosen:
            if (result := results[f"{case.name}.cu"]) != ("fail" if case.fault else "pass"):
                yield f"of {case} the real {target} says {result}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--replay", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--per-site", type=int, default=2)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    shutil.rmtree(options.scratch, ignore_errors=True)
    (options.scratch / ".git").mkdir(parents=True)
    cases = list(choose_cases(chance, options.per_site))
    for case in cases:
        case.write(options.scratch)
    problems = list(check(options.scratch, cases))
    if options.replay:
        problems += replay(options.scratch, cases, chance)
    print(f"{len(cases) - len(SITES)} errors at {len(SITES)} sites, {len(problems)} problems")
    sys.exit("\n".join(problems) or None)


main()
