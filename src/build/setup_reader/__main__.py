"""Reads request.json beside this file, and writes to answer.json what the setup.py builds in each of its contexts."""

import json
import os
import resource
from pathlib import Path, PurePath
from typing import Any

from interpreter import UNKNOWN, Stop, has_unknown
from world import World

MEMORY_LIMIT = 1 << 30


def texts(value: Any) -> list[Any]:
    """None stands for what could not be told."""
    items = value if isinstance(value, (list, tuple, set)) else [UNKNOWN]
    return [str(item) if isinstance(item, (str, PurePath)) else None for item in items]


def macro_flag(macro: Any) -> Any:
    if has_unknown(macro) or not isinstance(macro, (list, tuple)) or len(macro) != 2:
        return UNKNOWN
    return f"-D{macro[0]}" if macro[1] is None else f"-D{macro[0]}={macro[1]}"


def describe(extension: Any, guessed: set[str], windows: bool) -> dict[str, Any]:
    arguments = extension.extra_compile_args
    by_tool = arguments if isinstance(arguments, dict) else {"cxx": arguments, "nvcc": arguments}
    macros = extension.define_macros if isinstance(extension.define_macros, list) else [UNKNOWN]
    shared = texts([macro_flag(macro) for macro in macros])
    shared += [f"-U{name}" for name in texts(getattr(extension, "undef_macros", [])) if name]
    shared += [f"-I{folder}" for folder in texts(extension.include_dirs) if folder]
    host = shared + texts(by_tool.get("cxx", by_tool.get("gcc", [])))
    # cl ignores an option that it does not know.
    host = [flag for flag in host if not (windows and str(flag).startswith("-std="))]
    device = shared + texts(by_tool.get("nvcc", []))
    sources = texts(extension.sources)
    links = [flag[2:] for flag in texts(getattr(extension, "extra_link_args", [])) if flag and flag.startswith("-l")]
    return {
        "name": texts([extension.name])[0] or "extension",
        "by_torch": extension.by_torch,
        "sources": [source for source in sources if source],
        "host_flags": [flag for flag in host if flag],
        "device_flags": [flag for flag in device if flag],
        "libraries": [name for name in texts(extension.libraries) if name] + links,
        "links_device_code": getattr(extension, "dlink", False) is True
        or bool(getattr(extension, "dlink_libraries", [])),
        "lacks_sources": None in sources,
        "lacks_flags": None in host + device,
        "is_guessed": any(flag in guessed or str(flag)[2:].partition("=")[0] in guessed for flag in host + device),
    }


def answer_for(request: dict[str, Any], context: dict[str, Any]) -> dict[str, Any]:
    world = World(request["root"], **context)
    try:
        world.run(request["path"], request["text"], "__main__")
    except Stop as stop:
        return {"extensions": [], "stop_line": stop.line, "stop_message": stop.message}
    is_listed = isinstance(world.listed, (list, tuple)) and not has_unknown(world.listed)
    built = [one for one in world.extensions if not is_listed or any(one is other for other in world.listed)]
    return {
        "extensions": [describe(one, world.interpreter.guessed, context["windows"]) for one in built],
        "stop_line": 0,
        "stop_message": "",
    }


def main() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    # A format string can reach any attribute, and so could put a secret into a message.
    os.environ.clear()
    here = Path(__file__).parent
    request = json.loads((here / "request.json").read_text(encoding="utf-8"))
    os.chdir(Path(request["path"]).parent)
    answers = [answer_for(request, context) for context in request["contexts"]]
    (here / "answer.json").write_text(json.dumps(answers), encoding="utf-8")


main()
