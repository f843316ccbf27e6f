"""Bakes that are under way, and projects that are open in Frostwork. A timer looks after both, so Blender never waits."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import bpy

from . import materials, sending
from .program import Refusal, Run

SECONDS_BETWEEN_POLLS = 0.2


class Bake:
    def __init__(self, host: bpy.types.Object, scene: bpy.types.Scene) -> None:
        sending.check(host)
        self.scene_name = scene.name
        self.temporary = tempfile.TemporaryDirectory(prefix="frostwork-", ignore_cleanup_errors=True)
        folder = Path(self.temporary.name)
        if host.frostwork.project:
            project = sending.directing_project(host)
        else:
            project = folder / "object.frost"
            sending.write_mesh(host, folder, with_textures=False)
            sending.write_project(host, project)
        self.maps = folder / "maps"
        self.run = Run(
            "bake",
            project,
            "-o",
            self.maps,
            "--size",
            host.frostwork.size,
            "--uv",
            "new",
            "--melt",
            "0",
            "--progress",
            "1",
            "--set",
            "style=ice",
            # The mesh is sent anew each time, and the user may have edited it.
            "--accept",
        )

    def finish(self, host: bpy.types.Object) -> list[str]:
        """Returns its warnings."""
        with self.temporary:
            self.run.wait()
            if self.run.error:
                raise Refusal(self.run.error.replace(str(Path(self.temporary.name) / sending.MESH), host.name))
            materials.apply_ice(host, bpy.data.scenes.get(self.scene_name, bpy.context.scene), self.maps)
        # Welding is done to the copy that was sent, and would read as a change to the user's mesh.
        return [warning for warning in self.run.warnings if not warning.startswith("welded ")]

    def cancel(self) -> None:
        self.run.cancel()
        self.temporary.cleanup()


class Window(NamedTuple):
    run: Run
    project: Path
    # When the project was last saved.
    stamp: int


# Each by the object's `session_uid`, which outlasts renaming and undo.
bakes: dict[int, Bake] = {}
windows: dict[int, Window] = {}
# What the last bake had to say, and the icon for it.
messages: dict[int, list[tuple[str, str]]] = {}


def stamp_of(project: Path) -> int:
    return project.stat().st_mtime_ns if project.exists() else 0


def start(host: bpy.types.Object, scene: bpy.types.Scene) -> None:
    cancel(host.session_uid)
    bakes[host.session_uid] = Bake(host, scene)
    keep_polling()


def cancel(uid: int) -> None:
    messages.pop(uid, None)
    if uid in bakes:
        bakes.pop(uid).cancel()


def open_window(host: bpy.types.Object) -> None:
    sending.check(host)
    project = sending.directing_project(host)
    if host.session_uid not in windows:
        windows[host.session_uid] = Window(Run(project), project, stamp_of(project))
    keep_polling()


def keep_polling() -> None:
    if not bpy.app.timers.is_registered(poll):
        bpy.app.timers.register(poll, first_interval=SECONDS_BETWEEN_POLLS, persistent=True)


def follow_window(host: bpy.types.Object) -> None:
    window = windows[host.session_uid]
    if not window.run.is_running():
        del windows[host.session_uid]
        if window.run.error:
            raise Refusal(window.run.error)
    stamp = stamp_of(window.project)
    if stamp != window.stamp and host.frostwork.project:
        if host.session_uid in windows:
            windows[host.session_uid] = window._replace(stamp=stamp)
        start(host, bpy.context.scene)


def follow_bake(host: bpy.types.Object) -> None:
    if not bakes[host.session_uid].run.is_running():
        warnings = bakes.pop(host.session_uid).finish(host)
        messages[host.session_uid] = [(warning, "INFO") for warning in warnings]
        if bpy.ops.ed.undo_push.poll():
            bpy.ops.ed.undo_push(message="Grow Frost")


def poll() -> float | None:
    hosts = {host.session_uid: host for host in bpy.data.objects}
    for uid in [*bakes, *windows]:
        host = hosts.get(uid)
        if host is None:
            cancel(uid)
            windows.pop(uid, None)
        # A mesh that is being edited or rendered cannot take new UVs.
        elif host.mode == "OBJECT" and not bpy.app.is_job_running("RENDER"):
            try:
                if uid in windows:
                    follow_window(host)
                if uid in bakes:
                    follow_bake(host)
            except (Refusal, OSError) as cause:
                messages[uid] = [(str(cause), "ERROR")]
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if area.type == "VIEW_3D" and region.type == "UI":
                    region.tag_redraw()
    return SECONDS_BETWEEN_POLLS if bakes or windows else None


def stop_all() -> None:
    """A Frostwork window stays open, since it may hold work that is not saved."""
    for uid in list(bakes):
        cancel(uid)
    windows.clear()
    if bpy.app.timers.is_registered(poll):
        bpy.app.timers.unregister(poll)
