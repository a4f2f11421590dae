//! Things that are fitted to the base mesh: `.mhclo` files, with their OBJ files.

use super::{
    BASE_VERTICES,
    obj::Obj,
    rig::Rig,
    text::{Line, Text},
};
use crate::authored::geometry::{Blend, Cage, Fitting, Rows, Span};
use bunraku::{Result, math::Vec3};
use std::path::Path;

/// One of the pack's fitted items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ItemName {
    Eyes,
    Brows,
    Lashes,
    Teeth,
    Tongue,
    ShortHair,
    LongHair,
    Shoes,
    Jeans,
    Sport,
    Elegant,
}

/// The folder and the name of each, in the order of [`ItemName`].
pub(super) const FILES: [(&str, &str); 11] = [
    ("eyes", "high-poly"),
    ("eyebrows", "eyebrow001"),
    ("eyelashes", "eyelashes01"),
    ("teeth", "teeth_base"),
    ("tongue", "tongue01"),
    ("hair", "short02"),
    ("hair", "long01"),
    ("clothes", "shoes02"),
    ("clothes", "male_casualsuit02"),
    ("clothes", "female_sportsuit01"),
    ("clothes", "female_elegantsuit01"),
];

pub(crate) struct Item {
    pub(crate) cage: Cage,
    /// For each vertex of the base mesh, whether the item hides it.
    pub(crate) hides: Vec<bool>,
}

impl Item {
    pub(super) fn read(folder: &Path, name: &str, rig: &Rig, base_weights: &Rows) -> Result<Self> {
        let text = Text::read(folder.join(format!("{name}.mhclo")))?;
        let (mut fitting, mut hides) = (Fitting::default(), vec![false; BASE_VERTICES]);
        let (mut lists_hidden, mut has_weights) = (false, false);
        for mut line in text.lines() {
            match line.first {
                "x_scale" => fitting.spans[0] = Some(span(&mut line)?),
                "y_scale" => fitting.spans[1] = Some(span(&mut line)?),
                "z_scale" => fitting.spans[2] = Some(span(&mut line)?),
                "delete_verts" => lists_hidden = true,
                "vertexboneweights_file" => has_weights = true,
                key if key.starts_with(char::is_alphabetic) => {}
                _ if lists_hidden => hide(&mut line, &mut hides)?,
                _ => fitting.anchors.push(anchor(&mut line)?),
            }
        }
        let obj = Obj::read(&Text::read(folder.join(format!("{name}.obj")))?, |_| true)?;
        let (count, expected) = (fitting.anchors.len(), obj.positions.len());
        if count != expected {
            return Err(
                text.fault(format!("it fits {count} vertices, but its mesh has {expected}"))
            );
        }
        let weights = match has_weights {
            true => rig.weights(&Text::read(folder.join(format!("{name}.mhw")))?, count)?,
            false => fitting.weights(base_weights),
        };
        Ok(Self { cage: Cage { fitting, quads: obj.quads, weights, hollows: None }, hides })
    }
}

/// The length and the offsets are in the same unit, which so cancels.
fn span(line: &mut Line<'_>) -> Result<Span> {
    let span = Span { ends: [line.vertex()?, line.vertex()?], length: line.number()? };
    if span.length < 0.01 { Err(line.fault("the length is too small")) } else { Ok(span) }
}

/// One vertex, or three with their shares and an offset.
fn anchor(line: &mut Line<'_>) -> Result<(Blend, Vec3)> {
    let first = line.index(line.first, 0, BASE_VERTICES)?;
    if line.rest.clone().next().is_none() {
        return Ok((Blend::point(first), Vec3::ZERO));
    }
    let (points, shares) = ([first, line.vertex()?, line.vertex()?], line.vector()?);
    if (shares.element_sum() - 1.0).abs() > 0.01 {
        return Err(line.fault("the shares do not sum to 1"));
    }
    Ok((Blend { points, shares: shares.to_array() }, line.vector()?))
}

/// Vertices, and ranges such as `4 - 9`.
fn hide(line: &mut Line<'_>, hides: &mut [bool]) -> Result<()> {
    let mut last = line.index(line.first, 0, BASE_VERTICES)?;
    hides[last as usize] = true;
    while let Some(word) = line.rest.next() {
        let first = if word == "-" { last } else { line.index(word, 0, BASE_VERTICES)? };
        last = if word == "-" { line.vertex()? } else { first };
        hides.get_mut(first as usize..=last as usize).unwrap_or_default().fill(true);
    }
    Ok(())
}
