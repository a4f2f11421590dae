//! The text file that says how sheets are laid out.

use crate::Playback;
use serde::Deserialize;
use std::{collections::BTreeMap, num::NonZeroU16};
use toml::Spanned;

type Size = [NonZeroU16; 2];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Grid {
    #[serde(rename = "version")]
    _version: u32,
    pub(super) cell: Size,
    pub(super) anchor: Option<[i16; 2]>,
    pub(super) texels_per_metre: Option<f32>,
    pub(super) views: Option<Spanned<Vec<String>>>,
    #[serde(default)]
    views_in: Axis,
    pub(super) view_stride: Option<NonZeroU16>,
    #[serde(default)]
    pub(super) layers: Vec<String>,
    /// Of the layers whose cells are another size, about the same middle.
    #[serde(default)]
    pub(super) cells: BTreeMap<Spanned<String>, Size>,
    pub(super) actions: BTreeMap<String, Spanned<Action>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Axis {
    #[default]
    Rows,
    Columns,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Action {
    pub(super) sheet: Spanned<String>,
    /// The column and the row of its first cell.
    #[serde(default)]
    pub(super) first: [u16; 2],
    pub(super) count: Option<NonZeroU16>,
    pub(super) views: Option<Spanned<Vec<String>>>,
    pub(super) ticks: Option<Spanned<Ticks>>,
    #[serde(default)]
    pub(super) playback: Playback,
    pub(super) then: Option<Spanned<String>>,
    /// The step, from 0, that raises each.
    #[serde(default)]
    pub(super) events: BTreeMap<String, Spanned<usize>>,
    #[serde(default)]
    pub(super) without: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give a number of ticks from 1, or a list with one for each step")]
pub(super) enum Ticks {
    All(NonZeroU16),
    Each(Vec<NonZeroU16>),
}

impl Grid {
    /// Whether steps run through columns (0) or through rows (1).
    pub(super) fn step_axis(&self) -> usize {
        match self.views_in {
            Axis::Rows => 0,
            Axis::Columns => 1,
        }
    }
}
