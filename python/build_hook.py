"""Puts the llrefine program into the wheel. Cargo builds it, unless LLREFINE_BINARY names one that is built already."""

import importlib.resources
import json
import os
import shutil
import subprocess
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def build_with_cargo(root: str) -> str:
    if shutil.which("cargo") is None:
        raise RuntimeError("building llrefine from source needs Rust's cargo on PATH; a wheel does not")
    # Left to itself the build would fetch Z3 with pip, which an isolated build does not have. The Z3 that it gets here
    # is gone afterwards, so this program must not take the place of target/release/llrefine.
    variables = {"LLREFINE_Z3_DIR": str(importlib.resources.files("z3")), **os.environ}
    command = ["cargo", "build", "--locked", "--release", "--bin=llrefine", "--target-dir=target/wheel"]
    command.append("--message-format=json-render-diagnostics")
    messages = subprocess.run(command, cwd=root, env=variables, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    programs: list[str | None] = [json.loads(message).get("executable") for message in messages]
    return next(program for program in programs if program)


class ProgramHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise RuntimeError("llrefine holds a compiled program, so it cannot be installed as editable")
        program = os.environ.get("LLREFINE_BINARY") or build_with_cargo(self.root)
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["force_include"][os.path.abspath(program)] = "llrefine/bin/llrefine"
        build_data["pure_python"] = False
        # The program does not link to Python, so one wheel serves every version.
        build_data["tag"] = f"py3-none-{platform}"
