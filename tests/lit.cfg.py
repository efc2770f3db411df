import glob
import json
import os
import shutil
import subprocess
import sys

import lit.formats

config.name = "cuvet"
config.test_source_root = os.path.dirname(__file__)
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test"]

# The tests use the machine's compilers and build tools before those that built cuvet.
BUILD_VARIABLES = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "CMAKE_PREFIX_PATH")
config.environment = {name: value for name, value in os.environ.items() if name not in BUILD_VARIABLES}
machine_folders = [folder for folder in os.get_exec_path() if folder != config.llvm_bin]
# conda-forge keeps FileCheck and split-file apart from LLVM's other programs.
llvm_folders = [config.llvm_bin, os.path.join(config.llvm_bin, "../libexec/llvm")]
config.environment["PATH"] = os.pathsep.join([config.cuvet_bin, *machine_folders, *llvm_folders])
os.environ["PATH"] = config.environment["PATH"]
config.environment["CUVET_CACHE_DIR"] = os.path.join(config.test_exec_root, "cache")
config.environment["NO_COLOR"] = "1"

replay = "replay" in lit_config.params
case_flags = " ".join(f"--{name}" for name in ("replay", "ends") if name in lit_config.params)
tests = config.test_source_root
config.substitutions += [
    ("%cases", f"{sys.executable} {tests}/run_cases.py {case_flags} %s %t"),
    # Unpacks the test's files into a fresh project of their own, and enters it.
    ("%project", "rm -rf %t && split-file %s %t && cd %t && mkdir .git"),
    ("%exits", f"{tests}/exits"),
    ("%json", f"{sys.executable} {tests}/query_json.py"),
    ("%python", sys.executable),
    ("%root", os.path.dirname(tests)),
]

# A test that lacks one of these is listed as unsupported, with the REQUIRES line that says why.
listing = subprocess.check_output([f"{config.cuvet_bin}/cuvet", "toolchain", "list", "--format", "json"], cwd="/")
for toolchain in json.loads(listing)["toolchains"]:
    kind, version = toolchain["name"].split("@")
    config.substitutions.append((f"%{{{toolchain['name']}}}", toolchain["root"]))
    if kind in ("cuda", "cuda-windows", "hip"):
        config.available_features.add(f"{'nvcc' if kind == 'cuda' and toolchain['compiler'] else kind}-{version}")
    else:
        config.available_features.add(f"{kind}-{version.split('.')[0]}")
config.available_features.update(
    name
    for name in (
        "micromamba",
        "slurmd",
        "script",
        "chromium",
        "meson",
        "wine",
        "nvim",
        "cvise",
        "xmllint",
        "pre-commit",
    )
    if shutil.which(name)
)
can_link_hip = shutil.which("clang-offload-bundler-22") and glob.glob("/usr/lib/llvm-22/lib/clang/22/lib/*/*builtins*")
for toolchain in json.loads(listing)["toolchains"]:
    runtime = os.path.join(os.path.dirname(toolchain["root"]), "rocm-runtime")
    if toolchain["name"] == "hip@7.2" and os.path.isfile(f"{runtime}/complete") and can_link_hip:
        config.available_features.add("rocm-runtime")
        config.substitutions.append(("%{rocm-runtime}", runtime))
for library, header in (("re2", "re2/re2.h"), ("egl", "EGL/egl.h")):
    if os.path.isfile(f"/usr/include/{header}"):
        config.available_features.add(f"system-{library}")
if shutil.which("unshare") and subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode == 0:
    config.available_features.add("mount-namespaces")
schemas = os.path.join(config.cuvet_bin, "../schemas")
if len(glob.glob(f"{schemas}/*/PKG-INFO")) == 2:
    config.available_features.add("schemas")
    config.substitutions.append(("%{schemas}", schemas))
if replay:
    config.available_features.add("replay")
if os.geteuid() == 0:
    config.available_features.add("root")
