//! Where an image lies in the viewer, as the wheel and dragging have left it.

use super::tapping::PICTURE;
use crate::{Host, theme};
use egui::{
    Color32, Pos2, Rect, Sense, Stroke, StrokeKind, TextureId, Ui, Vec2, WidgetInfo, WidgetType,
    emath::GuiRounding, pos2, vec2,
};

const MARGIN: f32 = 12.0;
/// In points, at the closest.
const MAX_TEXEL_SIDE: f32 = 64.0;

pub(super) struct Canvas {
    /// 1 fits the whole image.
    zoom: f32,
    /// The point in the middle, as a share of the image.
    middle: Vec2,
}

/// The visible part of the image.
pub(super) struct View {
    pub(super) pixels: [u32; 2],
    pub(super) corner: [f32; 2],
    pub(super) texels_per_pixel: f32,
    /// The texel under the cursor.
    pub(super) pointed: Option<[u32; 2]>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { zoom: 1.0, middle: Vec2::splat(0.5) }
    }
}

impl Canvas {
    /// Covers what the panels have left of the window.
    pub(super) fn show(&mut self, ui: &mut Ui, size: [u32; 2], host: &mut Host) -> Option<View> {
        let (area, size) = (ui.available_rect_before_wrap(), vec2(size[0] as f32, size[1] as f32));
        let fit = ((area.size() - Vec2::splat(2.0 * MARGIN)) / size).min_elem();
        if fit <= 0.0 {
            return None;
        }
        let response = ui.interact(area, ui.id().with("canvas"), Sense::CLICK | Sense::DRAG);
        host.take_pointer();
        if response.double_clicked() {
            *self = Self::default();
        }
        self.middle -= response.drag_delta() / (size * fit * self.zoom);
        if let Some(at) = response.hover_pos() {
            let turn = ui.input(|it| (it.smooth_scroll_delta.y / 160.0).exp() * it.zoom_delta());
            let zoom = (self.zoom * turn).clamp(1.0, (MAX_TEXEL_SIDE / fit).max(1.0));
            self.middle += (at - area.center()) / (size * fit) * (1.0 / self.zoom - 1.0 / zoom);
            self.zoom = zoom;
        }
        // The image never leaves a gap on one side while it overhangs on the other.
        let scale = fit * self.zoom;
        let reach =
            ((area.size() / 2.0 - Vec2::splat(MARGIN)) / (size * scale)).min(Vec2::splat(0.5));
        self.middle = self.middle.max(reach).min(Vec2::splat(1.0) - reach);

        let whole = Rect::from_min_size(area.center() - self.middle * size * scale, size * scale);
        let visible = whole.intersect(area).round_to_pixels(ui.pixels_per_point());
        let (painter, all) = (ui.painter_at(area), Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)));
        painter.rect_filled(area, 0.0, theme::BAR);
        painter.rect_stroke(visible, 0.0, Stroke::new(1.0, theme::EDGE), StrokeKind::Outside);
        painter.image(TextureId::User(PICTURE), visible, all, Color32::WHITE);
        let image = ui.interact(visible, ui.id().with("image"), Sense::hover());
        image.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Image"));

        let pointed = response.hover_pos().filter(|at| visible.contains(*at));
        let pointed = pointed.map(|at| ((at - whole.min) / scale).min(size - Vec2::splat(1.0)));
        let pixels = (visible.size() * ui.pixels_per_point()).round().max(Vec2::splat(1.0));
        Some(View {
            pixels: [pixels.x as u32, pixels.y as u32],
            corner: ((visible.min - whole.min) / scale).into(),
            texels_per_pixel: 1.0 / (scale * ui.pixels_per_point()),
            pointed: pointed.map(|texel| [texel.x as u32, texel.y as u32]),
        })
    }
}
