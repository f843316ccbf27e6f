"""The buttons."""

from collections.abc import Callable

import bpy

from . import jobs, materials
from .program import Refusal


class OnObjects(bpy.types.Operator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a mesh, in Object Mode")
        return context.mode == "OBJECT" and bool(hosts_of(context))

    def for_each(self, hosts: list[bpy.types.Object], job: Callable[[bpy.types.Object], list[str] | None]) -> set[str]:
        """A job returns any warnings."""
        outcome = {"CANCELLED"}
        for host in hosts:
            try:
                for warning in job(host) or []:
                    self.report({"WARNING"}, warning)
                outcome = {"FINISHED"}
            except (Refusal, OSError) as cause:
                self.report({"ERROR"}, str(cause))
        return outcome


def hosts_of(context: bpy.types.Context) -> list[bpy.types.Object]:
    """The selected meshes, with the active one first; or if none is selected, the active one."""
    chosen = [each for each in context.selected_objects or [context.active_object] if each and each.type == "MESH"]
    return sorted(chosen, key=lambda each: each != context.active_object)


class Grow(OnObjects):
    """Grow frost on the selected objects, each with its own settings"""

    bl_idname = "frostwork.grow"
    bl_label = "Grow"
    bl_options = {"UNDO"}

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return self.for_each(hosts_of(context), lambda host: jobs.start(host, context.scene))

    def execute(self, context: bpy.types.Context) -> set[str]:
        """A script waits for its frost."""
        return self.for_each(hosts_of(context), lambda host: jobs.Bake(host, context.scene).finish(host))


class Cancel(bpy.types.Operator):
    """Stop growing, and keep any frost that was there before"""

    bl_idname = "frostwork.cancel"
    bl_label = "Cancel"

    def execute(self, _context: bpy.types.Context) -> set[str]:
        for uid in list(jobs.bakes):
            jobs.cancel(uid)
        return {"FINISHED"}


class Remove(OnObjects):
    """Take the frost off the selected objects, and give them back their own materials"""

    bl_idname = "frostwork.remove"
    bl_label = "Remove"
    bl_options = {"UNDO"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        for host in hosts_of(context):
            jobs.cancel(host.session_uid)
        return self.for_each(hosts_of(context), materials.remove)


class Open(OnObjects):
    """Direct this object's frost in Frostwork. Each time that you save there, it grows again here"""

    bl_idname = "frostwork.open"
    bl_label = "Open in Frostwork"
    bl_options = {"UNDO"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        return self.for_each(hosts_of(context)[:1], jobs.open_window)


class Forget(OnObjects):
    """Go back to the panel's settings. The project stays on disk"""

    bl_idname = "frostwork.forget_project"
    bl_label = "Stop Using the Project"
    bl_options = {"UNDO"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        host = hosts_of(context)[0]
        host.frostwork.project = ""
        jobs.windows.pop(host.session_uid, None)
        return {"FINISHED"}


CLASSES: tuple[type, ...] = (Grow, Cancel, Remove, Open, Forget)
