//! Cuts sheets into frames as their description says.

use super::{
    MAX_CELLS, USUAL_TICKS, cells_of,
    description::{Action, Grid, Ticks},
};
use crate::import::{
    beside,
    views::{self, Source},
};
use crate::set::origin::Reader;
use crate::{Directions, Frame, Piece, Sequence, SpriteSetBuilder, Step, Tile};
use bunraku::{Error, Result, VersionedFile, suggestion};
use std::{fmt::Display, path::Path};
use toml::Spanned;

const VERSION: u32 = 1;
/// Stands for each layer's name in the path of a sheet.
const LAYER: &str = "{layer}";

/// One layer's picture of an action.
struct Sheet<'a> {
    name: String,
    layer: Option<&'a str>,
    cell: [u32; 2],
    /// Columns and rows.
    cells: [u32; 2],
}

/// The set that a file describes, unless the file is no description of a grid.
pub(in crate::import) fn read(path: &Path) -> Result<Option<SpriteSetBuilder>> {
    let file = VersionedFile::load(path, VERSION)?;
    let keys: toml::Table = file.parse()?;
    if !keys.contains_key("cell") && !keys.contains_key("actions") {
        return Ok(None);
    }
    let grid: Grid = file.parse()?;
    let mut cutter = Cutter { path, file: &file, grid: &grid, set: SpriteSetBuilder::new() };
    if let Some(texels) = grid.texels_per_metre {
        cutter.set.texels_per_metre(texels);
    }
    grid.cells.keys().try_for_each(|layer| cutter.check("layer", layer, &grid.layers))?;
    for (name, action) in &grid.actions {
        cutter.add_action(name, action)?;
    }
    Ok(Some(cutter.set.read_from(path, Reader::Imported)))
}

struct Cutter<'a> {
    path: &'a Path,
    file: &'a VersionedFile,
    grid: &'a Grid,
    set: SpriteSetBuilder,
}

impl<'a> Cutter<'a> {
    fn add_action(&mut self, name: &str, written: &Spanned<Action>) -> Result<()> {
        let (grid, action) = (self.grid, written.get_ref());
        let sheets = self.sheets(action)?;
        let (directions, sources) = self.views(action)?;
        let ticks = self.ticks(action, &sheets, written)?;
        if self.set.frames.len() + ticks.len() * sources.len() > MAX_CELLS {
            return Err(self.error(written, format!("has over {MAX_CELLS} frames; split the set")));
        }

        let mut sequence = Sequence::new(action.playback).directions(directions);
        for (step, ticks) in ticks.into_iter().enumerate() {
            let mut frames = Vec::new();
            for (view, source) in views::drawn_by(directions).zip(&sources) {
                let stride = grid.view_stride.map_or(1, |it| u32::from(it.get()));
                let mut cell = action.first.map(u32::from);
                cell[grid.step_axis()] += step as u32;
                cell[1 - grid.step_axis()] += source.index as u32 * stride;
                let frame = self.frame(&sheets, cell).map_err(|it| self.error(written, it))?;
                let frame =
                    if source.is_mirrored { views::mirrored(&self.set, &frame) } else { frame };
                let frame_name = format!("{name}.{step}.{}", views::name(view));
                self.set.frame(&frame_name, frame);
                frames.push(frame_name);
            }
            sequence.steps.push(Step::new(frames, ticks));
        }
        let last = sequence.steps.len() - 1;
        for (event, at) in &action.events {
            let beyond = || self.error(at, format!("{name:?} has no step {at}; give 0 to {last}"));
            sequence.steps.get_mut(*at.get_ref()).ok_or_else(beyond)?.events.push(event.clone());
        }
        if let Some(then) = &action.then {
            self.check("action", then, grid.actions.keys())?;
            sequence = sequence.then(then.get_ref());
        }
        self.set.sequence(name, sequence);
        Ok(())
    }

    /// Loads an action's sheets, from the back to the front.
    fn sheets(&mut self, action: &Action) -> Result<Vec<Sheet<'a>>> {
        let (grid, pattern) = (self.grid, action.sheet.get_ref());
        action.without.iter().try_for_each(|layer| self.check("layer", layer, &grid.layers))?;
        let has = |layer: &&String| action.without.iter().all(|it| it.get_ref() != *layer);
        let layers: Vec<_> = match pattern.contains(LAYER) {
            true => grid.layers.iter().filter(has).map(|it| Some(it.as_str())).collect(),
            false if action.without.is_empty() => vec![None],
            false => {
                let problem = format!("has no {LAYER}, so `without` leaves nothing out; add it");
                return Err(self.error(&action.sheet, problem));
            }
        };
        let mut sheets = Vec::new();
        for layer in layers {
            let name = pattern.replace(LAYER, layer.unwrap_or_default());
            if !self.set.sheets.contains_key(&name) {
                let hint = layer.map(|it| format!(", or add {it:?} to the action's `without`"));
                let unread = |error| format!("{error}{}", hint.unwrap_or_default());
                let image = self.set.load_sheet(beside(self.path, &name)).map_err(unread);
                let image = image.map_err(|problem| self.error(&action.sheet, problem))?;
                self.set.sheet(&name, image);
            }
            let own = layer.and_then(|it| grid.cells.get(it));
            let cell = own.unwrap_or(&grid.cell).map(|it| u32::from(it.get()));
            let cells = cells_of(&self.set.sheets[&name], cell)
                .map_err(|problem| self.error(&action.sheet, format!("{name:?}: {problem}")))?;
            sheets.push(Sheet { name, layer, cell, cells });
        }
        if let Some([one, other]) = sheets.array_windows().find(|[a, b]| a.cells != b.cells) {
            let shape =
                |it: &Sheet<'_>| format!("{:?} has {}x{}", it.name, it.cells[0], it.cells[1]);
            let (one, other) = (shape(one), shape(other));
            let problem = format!("{one} cells, but {other}; give a layer's own size in `cells`");
            return Err(self.error(&action.sheet, problem));
        }
        Ok(sheets)
    }

    fn views(&self, action: &Action) -> Result<(Directions, Vec<Source>)> {
        let written = action.views.as_ref().or(self.grid.views.as_ref());
        let Some(written) = written.filter(|it| !it.get_ref().is_empty()) else {
            return Ok((Directions::One, vec![Source { index: 0, is_mirrored: false }]));
        };
        let view = |word: &String| {
            let repair = "write front, back, left or right, or two of them as in front_right";
            let unknown = || self.error(written, format!("{word:?} is no view; {repair}"));
            views::named(word).ok_or_else(unknown)
        };
        let listed = written.get_ref().iter().map(view).collect::<Result<Vec<_>>>()?;
        let partial = || self.error(written, format!("no whole set of views; {}", views::CHOICES));
        views::arrange(&listed).ok_or_else(partial)
    }

    /// For each step. An action runs to the end of its sheets unless it says how far.
    fn ticks(
        &self,
        action: &Action,
        sheets: &[Sheet<'_>],
        at: &Spanned<Action>,
    ) -> Result<Vec<u32>> {
        let axis = self.grid.step_axis();
        let none = || self.error(&action.sheet, "no layer is left for it; list some in `layers`");
        let length = sheets.iter().map(|it| it.cells[axis]).max().ok_or_else(none)?;
        let rest = length.saturating_sub(action.first[axis].into()).max(1) as usize;
        let count = action.count.map(|it| usize::from(it.get()));
        match action.ticks.as_ref().map(Spanned::get_ref) {
            None => Ok(vec![USUAL_TICKS; count.unwrap_or(rest)]),
            Some(Ticks::All(ticks)) => Ok(vec![ticks.get().into(); count.unwrap_or(rest)]),
            Some(Ticks::Each(list))
                if !list.is_empty() && count.is_none_or(|it| it == list.len()) =>
            {
                Ok(list.iter().map(|it| it.get().into()).collect())
            }
            Some(_) => Err(self.error(at, "`ticks` does not fit `count`; give one for each step")),
        }
    }

    fn frame(&mut self, sheets: &[Sheet<'_>], [column, row]: [u32; 2]) -> Result<Frame, String> {
        let usual = self.grid.cell.map(|it| i32::from(it.get()));
        let anchor = self.grid.anchor.map_or([usual[0] / 2, usual[1]], |it| it.map(i32::from));
        let mut frame = Frame::new();
        for Sheet { name, layer, cell, cells: [columns, rows] } in sheets {
            if column >= *columns || row >= *rows {
                return Err(format!(
                    "{name:?} has {columns} columns and {rows} rows, and so no cell \
                     [{column}, {row}]; correct `first`, `count`, `views` or the size of its cells"
                ));
            }
            let tile = format!("{name} {column},{row}");
            self.set
                .tile(&tile, Tile::new(name, [column * cell[0], row * cell[1], cell[0], cell[1]]));
            let corner = [0, 1].map(|axis| (usual[axis] - cell[axis] as i32) / 2 - anchor[axis]);
            let order = self.grid.layers.iter().position(|it| Some(it.as_str()) == *layer);
            let piece = Piece::new(tile, corner).order(order.unwrap_or(0) as i32);
            frame.pieces.push(Piece { layer: layer.map(String::from), ..piece });
        }
        Ok(frame)
    }

    fn check<'n>(
        &self,
        kind: &str,
        name: &Spanned<String>,
        known: impl IntoIterator<Item = &'n String> + Clone,
    ) -> Result<()> {
        let typed = name.get_ref();
        if known.clone().into_iter().any(|it| it == typed) {
            return Ok(());
        }
        let hint = suggestion(typed, known.into_iter().map(String::as_str));
        Err(self.error(name, format!("there is no {kind} {typed:?}; {hint}add it, or correct it")))
    }

    fn error<T>(&self, at: &Spanned<T>, problem: impl Display) -> Error {
        self.file.error_at(at.span().start, problem)
    }
}
