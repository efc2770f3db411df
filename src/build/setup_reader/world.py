"""What a setup.py would find around it on a machine with one CUDA release, one torch and a GPU."""

import ast
import copy
import glob
import itertools
import os
import re
from collections import ChainMap
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace as Module
from typing import Any

from interpreter import UNKNOWN, Interpreter, Stop, items_of, lenient

CUDA_HOME = "/cuda-home"
PATH_MEMBERS = {"absolute", "as_posix", "exists", "glob", "is_dir", "is_file", "iterdir", "joinpath", "name", "parent"}
PATH_MEMBERS |= {"parents", "parts", "relative_to", "resolve", "rglob", "stem", "suffix", "with_name", "with_suffix"}
PATH_FUNCTIONS = [
    "abspath",
    "basename",
    "dirname",
    "isabs",
    "join",
    "normpath",
    "realpath",
    "relpath",
    "split",
    "splitext",
]
BUILTINS: list[Any] = [all, any, bool, enumerate, filter, float, int, isinstance, len, list, map, max, min, range]
BUILTINS += [reversed, set, sorted, str, sum, tuple, zip]


def numbers_of(version: Any) -> tuple[int, ...]:
    found = re.findall(r"\d+", str(version).partition("+")[0])
    return tuple(map(int, [*found, 0, 0, 0]))[:3]


def comparing(test: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    return lambda a, b: test(numbers_of(a), numbers_of(b))


class Version(str):
    """Stands for the classes of packaging, distutils and torch, which all compare by number."""

    __lt__ = comparing(tuple.__lt__)
    __le__ = comparing(tuple.__le__)
    __gt__ = comparing(tuple.__gt__)
    __ge__ = comparing(tuple.__ge__)
    __eq__ = comparing(tuple.__eq__)
    __ne__ = comparing(tuple.__ne__)
    __hash__ = str.__hash__

    def __init__(self, _: str) -> None:
        self.release = self.version = numbers_of(self)
        self.major, self.minor, self.micro = self.release
        self.base_version = self.public = self.partition("+")[0]


def pick(module: Any, *names: str) -> dict[str, Any]:
    return {name: getattr(module, name) for name in names}


def on_machine(test: Callable[[str], bool]) -> Callable[[Any], bool]:
    return lambda path: str(path).startswith(CUDA_HOME) or test(path)


class World:
    def __init__(self, root: str, cuda: str, torch: str, windows: bool) -> None:
        self.root = Path(root)
        self.cuda = cuda
        self.interpreter = Interpreter(self.load, self.path_member)
        self.extensions: list[Module] = []
        self.listed: Any = UNKNOWN
        self.modules = self.standard_modules(windows) | self.build_modules(torch, windows)

    def run(self, path: str, text: str, name: str) -> Module:
        scope: dict[str, Any] = {"__file__": path, "__name__": name}
        builtins = {one.__name__: one for one in BUILTINS}
        builtins |= {
            "dict": lenient(lambda *given, **named: dict(*given, **named)),
            "open": self.open,
            "exit": self.exit,
        }
        self.interpreter.run(ast.parse(text).body, ChainMap(scope, builtins))
        return Module(**scope)

    def load(self, name: str) -> Any:
        if name not in self.modules:
            self.modules[name] = UNKNOWN
            # A package's own start-up has no bearing on its build, so only plain modules are read.
            path = Path(name.replace(".", "/") + ".py")
            if path.is_file() and (text := self.read(path)) is not UNKNOWN:
                self.modules[name] = self.run(str(path.absolute()), text, name)
        return self.modules[name]

    def read(self, path: Any) -> Any:
        is_own = self.root in Path(path).resolve().parents
        return Path(path).read_text(encoding="utf-8-sig") if is_own else UNKNOWN

    def open(self, path: Any, mode: str = "r", **_: Any) -> Any:
        text = self.read(path) if mode in ("r", "rt") else UNKNOWN
        return UNKNOWN if text is UNKNOWN else Module(read=lambda: text, readlines=lambda: text.splitlines(True))

    def exit(self, message: Any = 0) -> None:
        raise Stop(self.interpreter.line, message)

    def path_member(self, path: Path, name: str) -> Any:
        if name == "read_text":
            return lambda *_, **__: self.read(path)
        if name in ("exists", "is_dir", "is_file") and str(path).startswith(CUDA_HOME):
            return lambda: True
        return getattr(path, name) if name in PATH_MEMBERS else UNKNOWN

    def output_of(self, command: Any, **options: Any) -> Any:
        if not re.search(
            r"nvcc\S* (-V|--version)$", command if isinstance(command, str) else " ".join(map(str, command))
        ):
            return UNKNOWN
        text = f"nvcc: NVIDIA (R) Cuda compiler driver\nCuda compilation tools, release {self.cuda}, V{self.cuda}.0\n"
        return text if {"text", "universal_newlines", "encoding"} & options.keys() else text.encode()

    def standard_modules(self, windows: bool) -> dict[str, Any]:
        variables = {"CUDA_HOME": CUDA_HOME, "CUDA_PATH": CUDA_HOME}
        tests = {name: on_machine(test) for name, test in pick(os.path, "exists", "isdir", "isfile").items()}
        path = Module(**pick(os.path, *PATH_FUNCTIONS), **tests, sep="/")
        system = pick(os, "getcwd", "listdir", "walk", "sep", "pathsep", "fspath")

        def run(command: Any, **options: Any) -> Any:
            output = self.output_of(command, **options)
            return UNKNOWN if output is UNKNOWN else Module(stdout=output, returncode=0)

        return {
            "copy": Module(copy=copy.copy, deepcopy=lambda value: copy.deepcopy(value, {id(UNKNOWN): UNKNOWN})),
            "glob": Module(**pick(glob, "glob", "iglob")),
            "itertools": Module(**pick(itertools, "chain", "product")),
            "os": Module(
                **system,
                path=path,
                name="nt" if windows else "posix",
                environ=variables,
                getenv=lambda key, default=None: variables.get(key, default),
                cpu_count=lambda: 8,
            ),
            "os.path": path,
            "pathlib": Module(Path=Path),
            "platform": Module(
                system=lambda: "Windows" if windows else "Linux", machine=lambda: "AMD64" if windows else "x86_64"
            ),
            "re": Module(
                **pick(re, "compile", "findall", "fullmatch", "match", "search", "split", "sub", "M", "MULTILINE")
            ),
            "shutil": Module(which=lambda name: CUDA_HOME + "/bin/nvcc" if name == "nvcc" else UNKNOWN),
            "subprocess": Module(check_output=self.output_of, run=run, PIPE=-1, STDOUT=-2, DEVNULL=-3),
            "sys": Module(platform="win32" if windows else "linux", argv=["setup.py", "bdist_wheel"], exit=self.exit),
        }

    def extension_maker(self, by_torch: bool) -> Callable[..., Module]:
        @lenient
        def make(name: Any, sources: Any, **options: Any) -> Module:
            lists: dict[str, Any] = {"include_dirs": [], "define_macros": [], "extra_compile_args": [], "libraries": []}
            given = {key: value for key, value in options.items() if value is not None}
            self.extensions.append(Module(**lists | given, name=name, sources=items_of(sources), by_torch=by_torch))
            return self.extensions[-1]

        return make

    def build_modules(self, torch: str, windows: bool) -> dict[str, Any]:
        @lenient
        def setup(**options: Any) -> None:
            self.listed = options.get("ext_modules", UNKNOWN)

        builder = Module(
            CUDAExtension=self.extension_maker(by_torch=True),
            CppExtension=self.extension_maker(by_torch=True),
            CUDA_HOME=CUDA_HOME,
            ROCM_HOME=None,
            IS_HIP_EXTENSION=False,
            IS_WINDOWS=windows,
            include_paths=lambda *_, **__: [],
            library_paths=lambda *_, **__: [],
        )
        gpu = Module(is_available=lambda: True, device_count=lambda: 1, get_device_capability=lambda *_: (8, 0))
        built_for = Module(cuda=self.cuda, hip=None)
        utilities = Module(cpp_extension=builder)
        configuration = Module(parallel_info=lambda: "ATen parallel backend: OpenMP")
        tools = Module(setup=setup, Extension=self.extension_maker(by_torch=False))
        versions = Module(
            parse=Version, Version=Version, LooseVersion=Version, StrictVersion=Version, parse_version=Version
        )
        return {
            "torch": Module(
                __version__=Version(f"{torch}.0+cu{self.cuda.replace('.', '')}"),
                __config__=configuration,
                backends=Module(openmp=Module(is_available=lambda: True), cuda=Module(is_built=lambda: True)),
                version=built_for,
                cuda=gpu,
                has_cuda=True,
                utils=utilities,
            ),
            "torch.__config__": configuration,
            "torch.cuda": gpu,
            "torch.utils": utilities,
            "torch.utils.cpp_extension": builder,
            "packaging": Module(version=versions),
            **dict.fromkeys(["packaging.version", "distutils.version", "pkg_resources"], versions),
            **dict.fromkeys(["setuptools", "setuptools.extension", "distutils.core", "distutils.extension"], tools),
        }
