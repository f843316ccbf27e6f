"""Finds the frostwork program, and runs it without waiting for it."""

import json
import os
import shutil
import subprocess
import threading
from pathlib import Path
from typing import Any

import bpy

SECONDS_TO_LIST = 5
NO_CONSOLE: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class Refusal(Exception):
    """Something that the user can put right. Its text is shown to them."""


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    __annotations__ = {
        "program": bpy.props.StringProperty(
            name="Program",
            subtype="FILE_PATH",
            description="The frostwork program. Leave it empty if that is on the path",
        )
    }

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "program")
        try:
            self.layout.label(text=f"Using {find()}", icon="CHECKMARK", translate=False)
        except Refusal as refusal:
            self.layout.label(text=str(refusal), icon="ERROR", translate=False)


def preferences() -> Preferences | None:
    add_on = bpy.context.preferences.addons.get(__package__)
    return add_on.preferences if add_on else None


def find() -> str:
    chosen = getattr(preferences(), "program", "")
    if chosen:
        path = bpy.path.abspath(chosen)
        if not os.path.isfile(path) or not os.access(path, os.X_OK):
            raise Refusal(f"{path} is not a program; choose frostwork in the add-on's preferences")
        return str(path)
    found = shutil.which("frostwork")
    if found is None:
        raise Refusal("frostwork is not on the path; choose it in the add-on's preferences")
    return found


def catalogue() -> Any:
    """What `frostwork settings --json` prints. Without the program, what it printed when it wrote this add-on."""
    try:
        command = [find(), "settings", "--json"]
        listed = subprocess.run(
            command, capture_output=True, check=True, timeout=SECONDS_TO_LIST, creationflags=NO_CONSOLE
        )
        return json.loads(listed.stdout)
    except (Refusal, OSError, ValueError, subprocess.SubprocessError):
        return json.loads(Path(__file__).with_name("settings.json").read_text(encoding="utf-8"))


class Run:
    """One run of the program. A thread reads its log."""

    def __init__(self, *arguments: str | Path) -> None:
        self.stage = "Starting"
        self.fraction = 0.0
        self.warnings: list[str] = []
        self.error = ""
        try:
            self.process = subprocess.Popen(
                [find(), *arguments, "--log", "json"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                creationflags=NO_CONSOLE,
            )
        except OSError as cause:
            raise Refusal(f"frostwork could not be started: {cause}") from cause
        self.reader = threading.Thread(target=self.listen, daemon=True)
        self.reader.start()

    def listen(self) -> None:
        stray = ""
        for line in self.process.stderr or []:
            try:
                event = json.loads(line)
                kind = event["type"]
            except (ValueError, TypeError, KeyError):
                stray = stray or line.decode(errors="replace").strip()
                continue
            if kind == "progress":
                self.stage = event["stage"]
                self.fraction = event["fraction"]
            elif kind == "warning":
                self.warnings.append(event["message"])
            elif kind == "error":
                self.error = event["message"]
        status = self.process.wait()
        if status != 0 and not self.error:
            self.error = f"frostwork stopped with status {status}. {stray}"

    def is_running(self) -> bool:
        return self.reader.is_alive()

    def wait(self) -> None:
        self.reader.join()

    def cancel(self) -> None:
        self.process.kill()
        self.wait()
