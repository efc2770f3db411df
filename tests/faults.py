"""Kills cuvet, starves it of disk and feeds it pathological trees. Nothing may be lost, and nothing may hang."""

import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

os.environ["CUVET_CACHE_DIR"] = str(Path("cache").resolve())
OLD, NEW = "int status = cudaThreadExit();\n", "int status = cudaDeviceReset();\n"
WRITERS = [["check", "--fix"], ["prune", "--fix"], ["port", "--to=hip", "-o", "ported"]]


def cuvet(*words, **options):
    return subprocess.run(["cuvet", *words], capture_output=True, text=True, timeout=240, **options)


def fresh(name, files):
    shutil.rmtree(name, ignore_errors=True)
    Path(name).mkdir()
    for file, text in files.items():
        Path(name, file).write_text(text)


def fill_the_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))


# Killed as soon as it has rewritten one file of many, and so also while it fills the cache.
headers = {f"{n}.cuh": OLD.replace("status", f"s{n}") for n in range(200)}
fresh("many", {"main.cu": "".join(f'#include "{name}"\n' for name in headers), **headers})
with subprocess.Popen(["cuvet", "check", "many", "--fix"], stdout=subprocess.DEVNULL) as process:
    while "Reset" not in Path("many/0.cuh").read_text() and process.poll() is None:
        time.sleep(0.001)
    process.kill()
for name, text in headers.items():
    assert Path("many", name).read_text() in (text, text.replace("ThreadExit", "DeviceReset")), name

# Two at once finish the work, over a cache that is garbage.
for entry in filter(Path.is_file, Path("cache").rglob("*")):
    entry.write_bytes(b"garbage")
pair = [subprocess.Popen(["cuvet", "check", "many", "--fix"], stdout=subprocess.DEVNULL) for _ in range(2)]
assert all(process.wait() in (0, 1, 2) for process in pair)
assert cuvet("check", "many", "--fix").returncode == 0
assert all(
    Path("many", name).read_text() == text.replace("ThreadExit", "DeviceReset") for name, text in headers.items()
)

long = "#if CUDART_VERSION < 9000\n#endif\n" + OLD + "// padding\n" * 5000
for command in WRITERS:
    fresh("full", {"a.cu": long})
    done = cuvet(*command, "full", preexec_fn=fill_the_disk)
    assert done.returncode == 2 and "File too large" in done.stderr, done
    assert [path.read_text() for path in Path("full").iterdir()] == [long]

fresh("odd", {"cycle.cu": '#include "a.h"\n', "a.h": '#include "b.h"\n', "b.h": '#include "a.h"\n'})
Path("odd/loop").symlink_to(".")
Path("odd/self.cu").symlink_to("self.cu")
Path("odd/deep.cu").write_text("#if CUDART_VERSION > 9000\n" * 10_000 + NEW + "#endif\n" * 10_000)
Path("odd/huge.cu").write_text("int x;\n" * 7_500_000)
for command in WRITERS:
    done = cuvet(*command, "odd")
    assert done.returncode == 3 and "limit of 32 MB" in done.stdout, done
    assert command[0] != "check" or "is an include guard missing" in done.stdout
assert NEW in Path("odd/deep.cu").read_text()
Path("odd/huge.cu").unlink()

# Dispatch macros nest lambdas. Work that doubled with each level would not end.
fresh("lambdas", {"a.cu": "void f() { " + "[&] { " * 60 + OLD + "}(); " * 60 + "}\n"})
assert "removed-api" in cuvet("check", "lambdas").stdout
