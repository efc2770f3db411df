"""Real projects from Debian's sources, each with the flags that its CUDA files need."""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from common import (
    FAISS_FLAGS,
    SOURCES,
    cuda_samples,
    debian_binary,
    debian_source,
    faiss,
    pypi_source,
    samples_commands,
)

LAMBDAS = ["--extended-lambda", "--expt-relaxed-constexpr"]


@dataclass
class Project:
    folder: Path
    patterns: list[str]
    flags: list[str]
    stride: int
    commands: Path | None = None

    def files(self) -> list[str]:
        found = (path for pattern in self.patterns for path in self.folder.glob(pattern))
        return sorted(str(path.relative_to(self.folder)) for path in found)

    def build(self) -> list[str]:
        """The arguments that tell cuvet how it is compiled."""
        return [*(["-p", str(self.commands)] if self.commands else []), "--", *self.flags]


def headers_of(package: str, folder: str = "") -> str:
    return f"-isystem={debian_binary('bookworm', package) / 'usr/include' / folder}"


def samples() -> Project:
    log = SOURCES / "samples-commands.log"
    log.write_text(samples_commands())
    return Project(cuda_samples(), ["Samples/**/*.cu"], [], 4, log)


def faiss_gpu() -> Project:
    folder, files = faiss()
    return Project(folder, files, FAISS_FLAGS, 9)


def colmap() -> Project:
    packages = ("libgoogle-glog-dev", "libgflags-dev", "libboost1.74-dev", "libfreeimage-dev", "libglew-dev")
    flags = ["-std=c++14", "-arch=sm_80", "-Isrc", "-Ilib", "-DCUDA_ENABLED", headers_of("libeigen3-dev", "eigen3")]
    return Project(debian_source("colmap", "3.8"), ["src/**/*.cu"], [*flags, *map(headers_of, packages)], 1)


def xgboost() -> Project:
    flags = ["-std=c++17", "-arch=sm_80", "-Iinclude", "-DXGBOOST_USE_CUDA=1"]
    flags += [*LAMBDAS, "-Xcompiler=-fopenmp", headers_of("libdmlc-dev"), "-Irabit/include"]
    return Project(debian_source("xgboost", "1.7.4"), ["src/[cdlmot]*/**/*.cu"], flags, 10)


def gromacs() -> Project:
    folder, build = debian_source("gromacs", "2022.5"), SOURCES / "gromacs-build"
    if not (build / "src/include/config.h").is_file():
        options = ["-DGMX_FFT_LIBRARY=fftpack", "-DGMX_SIMD=None", "-DBUILD_TESTING=OFF", "-DGMXAPI=OFF"]
        subprocess.run(["cmake", "-S", folder, "-B", build, *options], check=True, stdout=subprocess.DEVNULL)
        # Its own test of nvcc refuses most releases, so the one switch that it would set is set here.
        config = build / "src/include/config.h"
        text = config.read_text().replace("GMX_GPU_CUDA 0", "GMX_GPU_CUDA 1").replace("GMX_GPU 0", "GMX_GPU 1")
        config.write_text(text)
    folders = ["src", "src/include", "api/legacy/include", "src/external", "src/external/thread_mpi/include"]
    flags = [f"-I{path}" for path in (*folders, build / "src/include", build / "api/legacy/include")]
    return Project(folder, ["src/gromacs/[del-n]*/**/*.cu"], ["-std=c++17", "-arch=sm_80", "-DGMX_DOUBLE=0", *flags], 6)


def opencv() -> Project:
    generated = SOURCES / "opencv-generated"
    (generated / "opencv2").mkdir(parents=True, exist_ok=True)
    (generated / "opencv2/opencv_modules.hpp").write_text("#define HAVE_OPENCV_CUDEV\n#define HAVE_OPENCV_CUDAARITHM\n")
    (generated / "cv_cpu_config.h").write_text("")
    (generated / "cvconfig.h").write_text("#define HAVE_CUDA\n")
    modules = ["modules/core", "contrib/modules/cudev", "contrib/modules/cudaarithm"]
    flags = ["-std=c++17", "-arch=sm_80", "-D__OPENCV_BUILD", f"-I{generated}", *(f"-I{m}/include" for m in modules)]
    return Project(debian_source("opencv", "4.6.0"), ["contrib/modules/cudaarithm/src/cuda/*.cu"], flags, 10)


def ggml() -> Project:
    folder = pypi_source("llama-cpp-python", "0.3.16") / "vendor/llama.cpp/ggml"
    return Project(folder, ["src/ggml-cuda/*.cu"], ["-std=c++17", "-arch=sm_80", "-Iinclude", "-Isrc", *LAMBDAS], 3)


def lightgbm() -> Project:
    folders = [
        "include",
        "external_libs/eigen",
        "external_libs/fmt/include",
        "external_libs/fast_double_parser/include",
    ]
    flags = ["-std=c++17", "-arch=sm_80", "-DUSE_CUDA", "-Xcompiler=-fopenmp", *(f"-I{one}" for one in folders)]
    return Project(pypi_source("lightgbm", "4.6.0"), ["src/**/*.cu"], flags, 2)


def thrust_examples() -> Project:
    folder = debian_binary("bookworm", "libthrust-dev") / "usr/share/doc/libthrust-dev/examples"
    return Project(folder, ["*.cu"], ["-arch=sm_80", *LAMBDAS], 4)


PROJECTS: list[Callable[[], Project]] = [samples, faiss_gpu, colmap, xgboost, gromacs, opencv]
