"""The Frost tab of the 3D viewport's sidebar."""

import textwrap

import bpy

from . import jobs, keys, program, properties

PIXELS_A_LETTER = 7.5


def say(layout: bpy.types.UILayout, context: bpy.types.Context, text: str, icon: str) -> None:
    letters = context.region.width / context.preferences.system.ui_scale / PIXELS_A_LETTER - 8
    column = layout.column(align=True)
    for number, line in enumerate(textwrap.wrap(text, max(int(letters), 16))):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)


def draw_settings(layout: bpy.types.UILayout, host: bpy.types.Object) -> None:
    folds: dict[str, list[str]] = {}
    for setting in properties.settings:
        fold = setting["group"] if setting["table"] == "growth" else "Ice"
        folds.setdefault(fold, []).append(properties.name_of(setting))
    layout.prop(host.frostwork, "preset")
    for name in folds.pop("", []):
        layout.prop(host.frostwork, name)
    row = layout.row(align=True)
    row.prop_search(host.frostwork, "mask", host, "vertex_groups")
    row.prop(host.frostwork, "invert_mask", text="", icon="ARROW_LEFTRIGHT")
    for fold, names in folds.items():
        header, body = layout.panel(f"frostwork_{fold}", default_closed=fold != "Weather")
        header.label(text=fold)
        for name in names if body else []:
            body.prop(host.frostwork, name)


class Panel(bpy.types.Panel):
    bl_idname = "VIEW3D_PT_frostwork"
    bl_label = "Frostwork"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Frost"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split = True
        host = context.active_object
        try:
            program.find()
        except program.Refusal as refusal:
            say(layout, context, str(refusal), "ERROR")
            if program.preferences():
                layout.prop(program.preferences(), "program")
        if not host or host.type != "MESH":
            layout.label(text="Select a mesh")
            return
        frost = host.frostwork

        row = layout.row(align=True)
        row.scale_y = 1.4
        bake = jobs.bakes.get(host.session_uid)
        if bake:
            row.progress(factor=bake.run.fraction, text=bake.run.stage)
            row.operator("frostwork.cancel", text="", icon="X")
        else:
            row.operator("frostwork.grow", text="Grow Again" if frost.ice else "Grow", icon="FREEZE")
            if frost.ice:
                row.operator("frostwork.remove")
        for text, icon in jobs.messages.get(host.session_uid, []):
            say(layout, context, text, icon)
        if keys.GROWTH in host and keys.MELT in host:
            layout.prop(host, keys.path_of(keys.GROWTH), text="Growth")
            layout.prop(host, keys.path_of(keys.MELT), text="Melt")
            for name, text in ((keys.TINT, "Tint"), (keys.GLINTS, "Glints")):
                if name in host:
                    layout.prop(host, keys.path_of(name), text=text)
            if context.space_data.shading.type in ("WIREFRAME", "SOLID"):
                say(layout, context, "The ice shows in Material Preview and Rendered views", "SHADING_TEXTURE")
            elif host[keys.GROWTH] == 0:
                say(layout, context, "Play, to see it grow", "PLAY")

        layout.separator()
        layout.operator("frostwork.open", icon="WINDOW")
        layout.prop(frost, "size")
        if frost.project:
            row = layout.row(align=True)
            row.label(text=bpy.path.basename(frost.project), icon="FILE", translate=False)
            row.operator("frostwork.forget_project", text="", icon="X")
            say(layout, context, "The project has the settings. Save there, and the frost grows again here", "INFO")
        else:
            draw_settings(layout, host)
