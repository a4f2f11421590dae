//! `[[crowd]]`: many copies of a model, in ranks.

use crate::{
    Name,
    model::Models,
    values::{Amount, Exactly, Point, Positive, Within, or, turn},
};
use bunraku::{math::Vec3Swizzles, prelude::*};
use bunraku_crowd::{ClipId, Crowd, Member, Parts};
use serde::{Deserialize, Deserializer, de::Error as _};
use std::sync::Arc;
use toml::Spanned;

const MOST_MEMBERS: i64 = 2_000_000;
const DEFAULT_SPACING: f32 = 1.5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CrowdEntry {
    pub name: Option<Spanned<String>>,
    pub model: Spanned<String>,
    count: Count,
    columns: Option<Count>,
    position: Option<Point>,
    yaw_degrees: Option<Within<-360, 360>>,
    spacing: Option<Positive>,
    scatter: Option<Amount>,
    scale: Option<Positive>,
    speed: Option<Within<0, 60>>,
    #[serde(default)]
    clips: Vec<String>,
    #[serde(default)]
    tints: Vec<Exactly<Within<0, 3>, 3>>,
    #[serde(default)]
    hide: Vec<String>,
}

#[derive(Clone, Copy)]
struct Count(u32);

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match i64::deserialize(deserializer)? {
            count @ 1..=MOST_MEMBERS => Ok(Self(count as u32)),
            count => {
                Err(D::Error::custom(format!("{count} is out of range; give 1 to {MOST_MEMBERS}")))
            }
        }
    }
}

impl CrowdEntry {
    pub(crate) fn spawn(&self, game: &mut Context, models: &Models<'_>) -> Result<()> {
        let model = Arc::clone(&models[self.model.get_ref().as_str()]);
        let mut crowd = Crowd::builder(model).clips(&self.clips).build()?;
        let clips =
            self.clips.iter().map(|name| crowd.clip(name)).collect::<Result<Vec<_>, _>>()?;
        let clips: Vec<_> = clips.into_iter().map(|clip| (clip, crowd.duration(clip))).collect();
        let mut hidden = Parts::NONE;
        for name in &self.hide {
            hidden = hidden | crowd.parts(name)?;
        }

        let (degrees, scatter) = (or(self.yaw_degrees, 0.0_f32), or(self.scatter, 0.0_f32));
        let (facing, random) = (turn(Vec3::Y, degrees), &mut game.random);
        crowd.extend((0..self.count.0).map(|index| {
            let stray = Vec3::new(random.between(-1.0..1.0), 0.0, random.between(-1.0..1.0));
            let offset = facing * (self.place_in_ranks(index) + scatter * stray);
            let choice = clips.get(random.below(clips.len())).copied();
            let (clip, seconds) = choice.unwrap_or((ClipId::default(), 0.0));
            let tint = self.tints.get(random.below(self.tints.len())).copied();
            let member = Member::new(or(self.position, Vec3::ZERO) + offset, clip)
                .with_yaw(degrees.to_radians())
                .with_time(seconds * random.between(0.0..1.0))
                .with_scale(or(self.scale, 1.0))
                .with_tint(or(tint, Vec3::ONE))
                .with_hidden(hidden);
            let member = if member.position.y == 0.0 { member } else { member.floating() };
            match self.speed {
                Some(speed) => member.with_velocity((facing * Vec3::Z).xz() * speed.0),
                None => member,
            }
        }))?;
        match &self.name {
            Some(name) => game.world.spawn((crowd, Name(name.get_ref().clone()))),
            None => game.world.spawn((crowd,)),
        };
        Ok(())
    }

    /// From the middle of the block, whose first rank is at +Z.
    fn place_in_ranks(&self, index: u32) -> Vec3 {
        let count = self.count.0;
        let columns = self.columns.map_or((count - 1).isqrt() + 1, |it| it.0.min(count));
        let middle = |number: u32| (number - 1) as f32 / 2.0;
        let across = (index % columns) as f32 - middle(columns);
        let along = middle(count.div_ceil(columns)) - (index / columns) as f32;
        Vec3::new(across, 0.0, along) * or(self.spacing, DEFAULT_SPACING)
    }
}
