//! A line of a list, with its columns and a bar behind them.

use crate::theme;
use egui::{
    Align2, Color32, FontId, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, pos2,
    text::{LayoutJob, TextWrapping},
    vec2,
};

pub(crate) const ROW_HEIGHT: f32 = 20.0;
const PADDING: f32 = 6.0;

pub(crate) struct ListRow<'a> {
    pub(crate) name: &'a str,
    pub(crate) color: Color32,
    /// Faint, after the name.
    pub(crate) detail: &'a str,
    /// At the right edge.
    pub(crate) value: &'a str,
    /// The part of the row that its bar fills.
    pub(crate) share: f32,
    pub(crate) indent: f32,
    pub(crate) is_selected: bool,
    pub(crate) can_be_clicked: bool,
}

impl<'a> ListRow<'a> {
    pub(crate) fn new(name: &'a str, value: &'a str) -> Self {
        Self {
            name,
            color: theme::TEXT,
            detail: "",
            value,
            share: 0.0,
            indent: 0.0,
            is_selected: false,
            can_be_clicked: true,
        }
    }

    pub(crate) fn show(self, ui: &mut Ui) -> Response {
        let sense = if self.can_be_clicked { Sense::click() } else { Sense::hover() };
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), sense);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, self.name));
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_value(self.value));
        if ui.is_rect_visible(rect) {
            self.paint(ui, rect, self.can_be_clicked && response.hovered());
        }
        response
    }

    fn paint(&self, ui: &Ui, rect: Rect, is_lit: bool) {
        let (painter, visuals) = (ui.painter(), ui.visuals());
        let inner = rect.shrink2(vec2(0.0, 1.0));
        if self.is_selected {
            painter.rect_filled(inner, 3.0, visuals.selection.bg_fill);
        } else if is_lit {
            painter.rect_filled(inner, 3.0, visuals.widgets.inactive.bg_fill);
        }
        if self.share * inner.width() >= 1.0 && !self.is_selected {
            let bar = inner.with_max_x(inner.left() + inner.width() * self.share.min(1.0));
            painter.rect_filled(bar, 2.0, theme::ACCENT.gamma_multiply(0.2));
        }
        let [color, faint] = match self.is_selected {
            true => [theme::BRIGHT, theme::TEXT],
            false => [self.color, theme::FAINT],
        };
        let end = rect.right_center() - vec2(PADDING, 0.0);
        let value =
            painter.text(end, Align2::RIGHT_CENTER, self.value, FontId::monospace(11.0), color);

        let mut left = rect.left() + PADDING + self.indent;
        for (text, size, color) in [(self.name, 13.0, color), (self.detail, 11.5, faint)] {
            let room = value.left() - PADDING - left;
            if text.is_empty() || room < size {
                break;
            }
            let mut job =
                LayoutJob::simple_singleline(text.into(), FontId::proportional(size), color);
            job.wrap = TextWrapping::truncate_at_width(room);
            let galley = painter.layout_job(job);
            let extent = galley.size();
            painter.galley(pos2(left, rect.center().y - extent.y / 2.0), galley, color);
            left += extent.x + 8.0;
        }
    }
}
