"""Growth, melt, tint and glints. They are plain custom properties of the object, so a file renders without the add-on."""

from typing import Any

import bpy

GROWTH = "frost_growth"
MELT = "frost_melt"
TINT = "frost_tint"
GLINTS = "frost_glints"
ALL = (GROWTH, MELT, TINT, GLINTS)


def path_of(name: str) -> str:
    return f'["{name}"]'


def curves_of(host: bpy.types.Object) -> Any:
    """The collection of its action's F-curves, which Blender 4.4 moved."""
    animation = host.animation_data
    if not animation or not animation.action:
        return []
    if bpy.app.version < (4, 4):
        return animation.action.fcurves
    for layer in animation.action.layers:
        for strip in layer.strips:
            bag = strip.channelbag(animation.action_slot) if animation.action_slot else None
            if bag:
                return bag.fcurves
    return []


def add(host: bpy.types.Object, scene: bpy.types.Scene) -> None:
    """Frost grows over the scene's frames. Keys that are there already stay."""
    if TINT not in host:
        host[TINT] = (1.0, 1.0, 1.0)
        host.id_properties_ui(TINT).update(min=0.0, max=1.0, subtype="COLOR", description="Colours the ice")
    if GLINTS not in host:
        host[GLINTS] = 0.5
        host.id_properties_ui(GLINTS).update(min=0.0, max=1.0, subtype="FACTOR", description="How much it sparkles")
    if GROWTH in host and MELT in host:
        return
    for name, description in ((GROWTH, "How far the frost has grown"), (MELT, "How far the frost has melted")):
        host[name] = 0.0
        host.id_properties_ui(name).update(min=0.0, max=1.0, subtype="FACTOR", description=description)
    for frame, value in ((scene.frame_start, 0.0), (scene.frame_end, 1.0)):
        host[GROWTH] = value
        host.keyframe_insert(path_of(GROWTH), frame=frame, group="Frost")
    for curve in curves_of(host):
        if curve.data_path == path_of(GROWTH):
            # Growth is eased already.
            for key in curve.keyframe_points:
                key.interpolation = "LINEAR"
            host[GROWTH] = curve.evaluate(scene.frame_current)


def remove(host: bpy.types.Object) -> None:
    curves = curves_of(host)
    own = [curve for curve in curves if curve.data_path in map(path_of, ALL)]
    animation = host.animation_data
    if own and len(own) == len(curves):
        action = animation.action
        animation.action = None
        if action.users == 0:
            bpy.data.actions.remove(action)
    elif own and animation.action.users == 1:
        for curve in own:
            curves.remove(curve)
    for name in ALL:
        if name in host:
            host.driver_remove(path_of(name))
            del host[name]
    if own and not (animation.action or animation.drivers or animation.nla_tracks):
        host.animation_data_clear()
