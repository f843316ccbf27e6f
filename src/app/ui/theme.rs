//! The colours and spacing of the panels.

use egui::{Color32, FontId, Stroke, TextStyle, vec2};

pub(in crate::app) const ACCENT: Color32 = Color32::from_rgb(0x8c, 0xc8, 0xff);
pub(in crate::app) const PANEL: Color32 = Color32::from_rgb(0x15, 0x1a, 0x22);

pub(in crate::app) fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.text_styles.insert(TextStyle::Body, FontId::proportional(13.5));
        style.text_styles.insert(TextStyle::Button, FontId::proportional(13.5));
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.5));
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(16.0));
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 21.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.tooltip_width = 320.0;
        style.interaction.selectable_labels = false;
        // A blinking cursor would keep the window from ever resting.
        style.visuals.text_cursor.blink = false;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, Color32::from_rgb(0x1b, 0x22, 0x2c));
        visuals.extreme_bg_color = Color32::from_rgb(0x0c, 0x10, 0x16);
        visuals.window_stroke = Stroke::new(1.0, Color32::from_rgb(0x32, 0x3d, 0x4d));
        visuals.selection.bg_fill = Color32::from_rgb(0x2f, 0x64, 0x9b);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        visuals.weak_text_color = Some(Color32::from_rgb(0x8a, 0x96, 0xa6));
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(0x26, 0x2e, 0x3a);
        widgets.noninteractive.fg_stroke.color = Color32::from_rgb(0xc4, 0xce, 0xdb);
        widgets.inactive.fg_stroke.color = Color32::from_rgb(0xd4, 0xde, 0xea);
        for (state, shade) in
            [(&mut widgets.inactive, 0), (&mut widgets.open, 8), (&mut widgets.hovered, 16), (&mut widgets.active, 28)]
        {
            state.bg_fill = Color32::from_rgb(0x2b + shade, 0x35 + shade, 0x44 + shade);
            state.weak_bg_fill = state.bg_fill;
            state.corner_radius = 4.into();
        }
    });
}
