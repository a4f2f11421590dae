//! `inspect` on the files of sprites.

use bunraku::{assets::Image, prelude::*};
use bunraku_sprites::{Aseprite, Playback, SpriteSetBuilder};
use serde::Serialize;
use std::{collections::BTreeSet, fmt, path::Path};

#[derive(Serialize)]
pub(super) struct Summary {
    name: String,
    /// Of an Aseprite file's canvas, or of a plain sheet.
    size: Option<[u32; 2]>,
    frames: usize,
    tiles: usize,
    /// From the bottom up in an Aseprite file, and else by name.
    layers: Vec<LayerSummary>,
    points: Vec<String>,
    palettes: Vec<String>,
    variants: Vec<String>,
    sequences: Vec<SequenceSummary>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct LayerSummary {
    name: String,
    visible: bool,
}

#[derive(Serialize)]
struct SequenceSummary {
    name: String,
    playback: Playback,
    then: Option<String>,
    views: usize,
    seconds: f32,
    /// Of each step.
    ticks: Vec<u32>,
    events: BTreeSet<String>,
}

pub(super) fn parse_cell(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| *side > 0);
    let sides = text.split_once(['x', 'X']).and_then(|(w, h)| Some([side(w)?, side(h)?]));
    sides.ok_or_else(|| "give the width and the height in texels, as in 64x64".into())
}

impl Summary {
    /// `None` for a file that is not of sprites.
    pub(super) fn of(path: &Path, cell: Option<[u32; 2]>) -> Result<Option<Self>> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let in_file = |problem: String| Error::File { path: path.into(), problem };
        let named = |error: Error| in_file(error.to_string());
        let summary = match extension.as_str() {
            "png" => {
                let sheet = Image::load(path)?;
                let size = [sheet.width(), sheet.height()];
                let set = SpriteSetBuilder::from_grid(sheet, cell.unwrap_or(size));
                let mut summary = set.and_then(|it| Self::of_set(path, it)).map_err(named)?;
                let advice = "read as one cell; give the size of its cells, as in --cell 64x64";
                summary.warnings.extend(cell.is_none().then(|| advice.into()));
                Self { size: Some(size), ..summary }
            }
            _ if cell.is_some() => return Err(in_file("is no PNG sheet; leave out --cell".into())),
            "aseprite" | "ase" | "json" => {
                let file = Aseprite::load(path)?;
                let layer =
                    |(name, visible): (&str, _)| LayerSummary { name: name.into(), visible };
                Self {
                    size: Some(file.size()),
                    frames: file.frame_count(),
                    layers: file.layers().map(layer).collect(),
                    warnings: file.warnings().to_vec(),
                    ..Self::of_set(path, file.builder()?).map_err(named)?
                }
            }
            "toml" => Self::of_set(path, SpriteSetBuilder::import(path)?)?,
            _ => return Ok(None),
        };
        Ok(Some(summary))
    }

    fn of_set(path: &Path, mut parts: SpriteSetBuilder) -> Result<Self> {
        let set = parts.build()?;
        let mut sequences = Vec::new();
        for name in set.sequence_names() {
            let Some(sequence) = parts.sequence_mut(name) else { continue };
            sequences.push(SequenceSummary {
                name: name.into(),
                playback: sequence.playback,
                then: sequence.then.clone(),
                views: sequence.steps.first().map_or(0, |step| step.frames.len()),
                seconds: set.duration(name)? as f32 / 60.0,
                ticks: sequence.steps.iter().map(|step| step.ticks).collect(),
                events: sequence.steps.iter().flat_map(|step| step.events.clone()).collect(),
            });
        }
        let layer = |name: &str| LayerSummary { name: name.into(), visible: true };
        Ok(Self {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
            size: None,
            frames: set.frame_names().count(),
            tiles: set.tile_count(),
            layers: set.layer_names().map(layer).collect(),
            points: set.point_names().map(String::from).collect(),
            palettes: set.palette_names().map(String::from).collect(),
            variants: set.variant_names().map(String::from).collect(),
            sequences,
            warnings: Vec::new(),
        })
    }
}

/// Names are quoted, so that nothing in a file can pass for the terminal's commands.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {} frames of {} tiles", self.name, self.frames, self.tiles)?;
        if let Some([width, height]) = self.size {
            write!(f, ", {width}x{height}")?;
        }
        writeln!(f, "\n\n{} layers", self.layers.len())?;
        for LayerSummary { name, visible } in &self.layers {
            writeln!(f, "  {name:?}{}", if *visible { "" } else { ", hidden" })?;
        }
        writeln!(f, "\n{} sequences", self.sequences.len())?;
        self.sequences.iter().try_for_each(|sequence| writeln!(f, "  {sequence}"))?;
        let lists =
            [("points", &self.points), ("palettes", &self.palettes), ("variants", &self.variants)];
        for (kind, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
            writeln!(f, "\n{} {kind}: {names:?}", names.len())?;
        }
        write!(f, "\n{} warnings", self.warnings.len())?;
        self.warnings.iter().try_for_each(|warning| write!(f, "\n  {warning}"))
    }
}

impl fmt::Display for SequenceSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, views, seconds, ticks, events, .. } = self;
        let views = if *views == 1 { "one view".into() } else { format!("{views} views") };
        let playback = match self.playback {
            Playback::Once => "once",
            Playback::PingPong => "ping_pong",
            _ => "loop",
        };
        write!(f, "{name:?}: {} steps in {views}, {seconds:.2} s, {playback}", ticks.len())?;
        if let Some(then) = &self.then {
            write!(f, ", then {then:?}")?;
        }
        if events.is_empty() { Ok(()) } else { write!(f, ", events {:?}", Vec::from_iter(events)) }
    }
}
