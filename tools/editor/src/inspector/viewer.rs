//! Shows one image of the frame in the place of the game's picture.

use super::{
    canvas::Canvas,
    format::TexelFormat,
    names::{describe, makers, title},
    tapping::{Answer, Findings, Request},
    units,
};
use crate::{Host, theme, widgets::named};
use bunraku::{
    gpu::ImageDesc,
    graph::{Mention, Outline, Tap},
};
use egui::{Align, ComboBox, DragValue, Frame, Layout, Margin, RichText, Sides, Ui};

const LETTERS: [&str; 4] = ["R", "G", "B", "A"];

/// One mip of one layer of an image, as a pass leaves it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Choice {
    pub(super) image: Mention,
    after: Mention,
    mip: u32,
    layer: u32,
}

impl Choice {
    pub(super) fn new(image: Mention, after: Mention, mip: u32, layer: u32) -> Self {
        Self { image, after, mip, layer }
    }

    fn tap(self) -> Tap {
        Tap::new(self.image, self.after, self.mip, self.layer)
    }
}

#[derive(Default)]
pub(super) struct Viewer {
    pub(super) choice: Option<Choice>,
    /// Of a volume.
    slice: u32,
    /// `None` for the colours together.
    channel: Option<usize>,
    range: [f32; 2],
    fits_range: bool,
    encodes_srgb: bool,
    canvas: Canvas,
    pub(super) request: Option<Request>,
    pub(super) answer: Option<(Request, Answer)>,
}

impl Viewer {
    /// Another image starts with the controls that suit its format.
    pub(super) fn choose(&mut self, choice: Choice, outline: &Outline) {
        let is_new = self.choice.replace(choice).is_none_or(|old| old.image != choice.image);
        if let Some((_, image)) = find(choice.image, outline).filter(|_| is_new) {
            let format = TexelFormat::of(image.format());
            *self = Self {
                choice: Some(choice),
                slice: image.mip_extent(choice.mip)[2] / 2,
                range: [0.0, 1.0],
                fits_range: format.channels().count() < 3 || format.is_integer(),
                encodes_srgb: format.is_float(),
                ..Self::default()
            };
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, outline: &Outline, host: &mut Host) {
        let Some(mut choice) = self.choice else { return };
        let found = find(choice.image, outline);
        let bar = Frame::NONE.fill(theme::PANEL).inner_margin(Margin::symmetric(10, 6));
        egui::Panel::top("image controls").resizable(false).frame(bar).show_inside(ui, |ui| {
            let heading = |ui: &mut Ui| {
                ui.label(RichText::new(title(choice.image)).size(14.0).color(theme::BRIGHT));
                let about =
                    |(_, it): (usize, ImageDesc)| format!("{}, {:?}", describe(&it), it.format());
                ui.weak(found.map_or("This frame has no such image.".into(), about));
            };
            let back = |ui: &mut Ui| ui.button("Back to the game").clicked();
            let ((), is_closed) = Sides::new().shrink_left().truncate().show(ui, heading, back);
            if let Some((index, image)) = found {
                ui.horizontal_wrapped(|ui| {
                    self.choose_part(ui, &mut choice, index, &image, outline);
                    self.choose_values(ui, &TexelFormat::of(image.format()));
                });
            }
            self.choice = (!is_closed).then_some(choice);
        });
        let (Some((_, image)), Some(_)) = (found, self.choice) else { return };
        let format = TexelFormat::of(image.format());
        egui::Panel::bottom("image findings").resizable(false).frame(bar).show_inside(ui, |ui| {
            ui.horizontal(|ui| self.show_answer(ui, &format));
        });

        let [width, height, _] = image.mip_extent(choice.mip);
        let Some(view) = self.canvas.show(ui, [width, height], host) else { return };
        let is_shown = |channel: usize| match self.channel {
            Some(only) => channel == only,
            None => channel < 3 && format.widths[channel] > 0,
        };
        self.request = Some(Request {
            tap: choice.tap(),
            slice: self.slice,
            shown: std::array::from_fn(is_shown),
            range: (!self.fits_range).then_some(self.range),
            encodes_srgb: self.encodes_srgb,
            pixels: view.pixels,
            corner: view.corner,
            texels_per_pixel: view.texels_per_pixel,
            probe: view.pointed,
        });
    }

    fn choose_part(
        &mut self,
        ui: &mut Ui,
        choice: &mut Choice,
        resource: usize,
        image: &ImageDesc,
        outline: &Outline,
    ) {
        let after = format!("after {}", title(choice.after));
        let menu =
            ComboBox::from_id_salt("after").selected_text(after).height(400.0).show_ui(ui, |ui| {
                for (pass, part) in makers(resource, outline) {
                    let text = format!("after {}", title(pass));
                    if ui.selectable_label(pass == choice.after, text).clicked() {
                        *choice = Choice::new(choice.image, pass, part.mip, part.layer);
                    }
                }
            });
        named(menu.response, "After");
        let slices = image.mip_extent(choice.mip)[2];
        for (name, value, count) in [
            ("mip", &mut choice.mip, image.mip_count()),
            ("layer", &mut choice.layer, image.layer_count()),
            ("slice", &mut self.slice, slices),
        ] {
            *value = (*value).min(count - 1);
            if count > 1 {
                let field = DragValue::new(value).range(0..=count - 1).prefix(format!("{name} "));
                named(ui.add(field.speed(0.05 + f64::from(count) / 300.0)), name);
            }
        }
    }

    fn choose_values(&mut self, ui: &mut Ui, format: &TexelFormat) {
        if format.channels().count() > 1 {
            ui.separator();
            let colors = format.channels().filter(|it| *it < 3).map(|it| LETTERS[it]);
            ui.selectable_value(&mut self.channel, None, String::from_iter(colors));
            for channel in format.channels() {
                ui.selectable_value(&mut self.channel, Some(channel), LETTERS[channel]);
            }
        }
        ui.separator();
        if let Some(range) =
            self.findings().and_then(|(_, it)| it.range()).filter(|_| self.fits_range)
        {
            self.range = range;
        }
        let speed = f64::from((self.range[1] - self.range[0]).abs()).clamp(1e-6, 1e9) / 200.0;
        for (name, end) in ["black", "white"].into_iter().zip(&mut self.range) {
            let mut value = *end;
            let field = DragValue::new(&mut value).speed(speed).prefix(format!("{name} "));
            let field = field.custom_formatter(|value, _| units::number(value as f32));
            if named(ui.add(field), name).changed() && value.is_finite() {
                (*end, self.fits_range) = (value, false);
            }
        }
        ui.toggle_value(&mut self.fits_range, "Fit")
            .on_hover_text("Shows the least value as black and the most as white");
        ui.toggle_value(&mut self.encodes_srgb, "sRGB")
            .on_hover_text("Takes the values for linear light, and so brightens the dark ones");
    }

    fn answer(&self) -> Option<(Request, Answer)> {
        self.answer.filter(|(request, _)| Some(request.tap) == self.choice.map(Choice::tap))
    }

    fn findings(&self) -> Option<(Request, Findings)> {
        match self.answer()? {
            (request, Answer::Measured(findings)) => Some((request, findings)),
            _ => None,
        }
    }

    fn show_answer(&self, ui: &mut Ui, format: &TexelFormat) {
        let Some((request, findings)) = self.findings() else {
            let text = match self.answer() {
                Some((_, Answer::Empty)) => "After this pass, that part has nothing to copy.",
                Some((_, Answer::TooLarge)) => "It is larger than this device lets a shader read.",
                _ => "",
            };
            ui.colored_label(theme::WARNING, text);
            return;
        };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some([least, most]) = findings.range().map(|range| range.map(units::number)) {
                ui.weak(format!("from {least} to {most}"));
            }
            if findings.unreal > 0 {
                let count = units::count(findings.unreal.into());
                ui.colored_label(theme::FAULT, format!("{count} NaN or infinite"));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let value =
                    |it: usize| format!("{} {}", LETTERS[it], format.text_of(findings.probed[it]));
                let values = Vec::from_iter(format.channels().map(value)).join("  ");
                let text = match request.probe {
                    Some([x, y]) => RichText::new(format!("{x}, {y}:  {values}")).monospace(),
                    None => RichText::new("Point to read, scroll to zoom, drag to move.").weak(),
                };
                ui.add(egui::Label::new(text).truncate());
            });
        });
    }
}

fn find(image: Mention, outline: &Outline) -> Option<(usize, ImageDesc)> {
    let index = outline.resources.iter().position(|it| it.mention == image)?;
    Some((index, outline.resources[index].image?))
}
