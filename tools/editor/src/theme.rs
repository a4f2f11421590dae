//! The editor's colours and measures.

use egui::{
    Color32, CornerRadius, FontId, Stroke, TextStyle,
    style::{HandleShape, ScrollAnimation, ScrollStyle, WidgetVisuals},
    vec2,
};

pub(crate) const ACCENT: Color32 = Color32::from_rgb(0xf0, 0xa0, 0x4b);
pub(crate) const GOOD: Color32 = Color32::from_rgb(0x7f, 0xcf, 0x8e);
pub(crate) const WARNING: Color32 = Color32::from_rgb(0xe8, 0xc9, 0x5a);
pub(crate) const FAULT: Color32 = Color32::from_rgb(0xff, 0x7b, 0x72);
pub(crate) const BRIGHT: Color32 = Color32::from_rgb(0xf4, 0xf5, 0xf8);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xd2, 0xd6, 0xdf);
pub(crate) const FAINT: Color32 = Color32::from_rgb(0x93, 0x9b, 0xac);
pub(crate) const BAR: Color32 = Color32::from_rgb(0x12, 0x14, 0x1a);
pub(crate) const PANEL: Color32 = Color32::from_rgb(0x1b, 0x1e, 0x26);
pub(crate) const EDGE: Color32 = Color32::from_rgb(0x34, 0x39, 0x47);
const CONTROL: Color32 = Color32::from_rgb(0x2c, 0x31, 0x3e);
const LIT_CONTROL: Color32 = Color32::from_rgb(0x3d, 0x44, 0x56);
const SELECTION: Color32 = Color32::from_rgb(0x8a, 0x55, 0x1f);

pub(crate) fn context() -> egui::Context {
    let context = egui::Context::default();
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(style);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // A drag on the picture hands the keys back to the game.
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
    context
}

fn style(style: &mut egui::Style) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(11.0)),
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Heading, FontId::proportional(16.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]
    .into();
    // Nothing eases, so a picture is the same at any frame rate.
    style.animation_time = 0.0;
    style.scroll_animation = ScrollAnimation::none();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 4.0);
    spacing.button_padding = vec2(7.0, 2.0);
    spacing.interact_size = vec2(40.0, 20.0);
    spacing.slider_rail_height = 4.0;
    spacing.indent = 14.0;
    spacing.tooltip_width = 340.0;
    spacing.scroll = ScrollStyle::solid();

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, BAR);
    visuals.window_stroke = Stroke::new(1.0, EDGE);
    visuals.weak_text_color = Some(FAINT);
    (visuals.warn_fg_color, visuals.error_fg_color) = (WARNING, FAULT);
    visuals.hyperlink_color = ACCENT;
    visuals.selection.bg_fill = SELECTION;
    visuals.selection.stroke = Stroke::new(1.0, BRIGHT);
    visuals.text_cursor.stroke = Stroke::new(1.5, ACCENT);
    visuals.text_cursor.blink = false;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Rect { aspect_ratio: 0.5 };
    visuals.indent_has_left_vline = false;

    let look = |fill, edge, text| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: edge,
        corner_radius: CornerRadius::same(3),
        fg_stroke: Stroke::new(1.0, text),
        expansion: 0.0,
    };
    let widgets = &mut visuals.widgets;
    widgets.noninteractive = look(PANEL, Stroke::new(1.0, EDGE), TEXT);
    widgets.inactive = look(CONTROL, Stroke::NONE, TEXT);
    widgets.hovered = look(LIT_CONTROL, Stroke::NONE, BRIGHT);
    widgets.active = look(SELECTION, Stroke::NONE, BRIGHT);
    widgets.open = look(LIT_CONTROL, Stroke::NONE, BRIGHT);
}
