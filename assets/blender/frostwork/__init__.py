"""Grows Frostwork's ice on Blender's objects. `frostwork add-on` writes this package as a zip file."""

import bpy

from . import jobs, operators, panel, program, properties

bl_info = {
    "name": "Frostwork",
    "description": "Grows frost over an object, as ice that can be keyed to grow and melt",
    "version": (0, 1, 0),
    "blender": (4, 2, 0),
    "location": "3D Viewport > Sidebar > Frost",
    "category": "Material",
}

CLASSES: tuple[type, ...] = (program.Preferences, *operators.CLASSES, panel.Panel)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    properties.register()


def unregister() -> None:
    jobs.stop_all()
    properties.unregister()
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
