//! Shape targets: displacements of the base mesh, which are mixed before binding.

use super::{BASE_VERTICES, BODY_VERTICES, UNIT, text::Text};
use crate::{Age, Appearance};
use bunraku::{Result, math::Vec3};
use std::path::Path;

const FEATURES: [&str; 3] = ["african", "asian", "caucasian"];
const AMOUNTS: [&str; 3] = ["min", "average", "max"];
/// How much of a height target is used at most. Scaling does the rest.
const HEIGHT_SHARE: f32 = 0.6;
/// The weight targets are mild, so an adult's go this much farther. Both a thin and a heavy adult
/// also show this much less muscle.
const BUILD_GAIN: f32 = 1.45;
const SOFTENING: f32 = 0.4;

pub(super) struct Target(Vec<(u32, Vec3)>);

impl Target {
    pub(super) fn read(folder: &Path, name: &str) -> Result<Self> {
        let text = Text::read(folder.join(format!("targets/macrodetails/{name}.target")))?;
        let deltas = text
            .lines()
            .map(|mut line| Ok((line.index(line.first, 0, BASE_VERTICES)?, line.vector()? * UNIT)));
        Ok(Self(deltas.collect::<Result<_>>()?))
    }

    pub(super) fn add_to(&self, shape: &mut [Vec3], weight: f32) {
        if weight != 0.0 {
            self.0.iter().for_each(|&(vertex, delta)| shape[vertex as usize] += delta * weight);
        }
    }
}

/// All the targets of one sex at one age. None ever stands in for another.
pub(crate) struct Family {
    features: Vec<Target>,
    /// By muscle, and then by weight.
    builds: Vec<Target>,
    /// Shorter and taller. The pack has them for the average build alone.
    heights: Vec<Target>,
}

impl Family {
    /// Women, men, girls and boys.
    pub(super) const NAMES: [&str; 4] =
        ["female-young", "male-young", "female-child", "male-child"];

    pub(super) fn read(folder: &Path, family: &str) -> Result<Self> {
        let read = |names: &[String]| -> Result<Vec<_>> {
            names.iter().map(|name| Target::read(folder, name)).collect()
        };
        let build =
            |muscle| AMOUNTS.map(|it| format!("universal-{family}-{muscle}muscle-{it}weight"));
        let height = |it| format!("height/{family}-averagemuscle-averageweight-{it}height");
        Ok(Self {
            features: read(&FEATURES.map(|it| format!("{it}-{family}")))?,
            builds: read(AMOUNTS.map(build).as_flattened())?,
            heights: read(&["min", "max"].map(height))?,
        })
    }
}

/// The base mesh in the shape of one person, of exactly their height.
pub(crate) fn shape(base: &[Vec3], families: &[Family], look: &Appearance) -> Vec<Vec3> {
    let first = if look.age == Age::Child { 2 } else { 0 };
    let sexes = [(&families[first], 1.0 - look.sex), (&families[first + 1], look.sex)];
    let features = Vec3::from(look.features) / look.features.iter().sum::<f32>();
    let [mut build, mut muscle] = [look.build, look.muscle].map(|it| 2.0 * it - 1.0);
    if look.age == Age::Adult {
        muscle -= SOFTENING * build.abs() * (1.0 + muscle);
        build *= BUILD_GAIN;
    }
    let builds = amounts(muscle).map(|muscle| amounts(build).map(|it| it * muscle));
    let mut shape = base.to_vec();
    for (family, share) in sexes {
        let weights = features.to_array().into_iter().chain(builds.into_iter().flatten());
        for (target, weight) in family.features.iter().chain(&family.builds).zip(weights) {
            target.add_to(&mut shape, share * weight);
        }
    }

    let (average, mut extreme) = (height(&shape), shape.clone());
    for (family, share) in sexes {
        family.heights[usize::from(look.height > average)].add_to(&mut extreme, share);
    }
    let needed = (look.height - average) / (height(&extreme) - average);
    let weight = HEIGHT_SHARE * needed.clamp(0.0, 1.0);
    shape.iter_mut().zip(extreme).for_each(|(point, far)| *point = point.lerp(far, weight));
    let scale = look.height / height(&shape);
    shape.into_iter().map(|point| point * scale).collect()
}

/// The shares of the least, the average and the most, which are at -1, 0 and 1.
fn amounts(signed: f32) -> [f32; 3] {
    [(-signed).max(0.0), 1.0 - signed.abs(), signed.max(0.0)]
}

pub(crate) fn height(shape: &[Vec3]) -> f32 {
    let heights = || shape[..BODY_VERTICES].iter().map(|point| point.y);
    heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min)
}
