//! Puts a posed body on the ground: by its soles, or by whatever is lowest.

use crate::body::{Fitted, Skinner, move_whole};
use bunraku::anim::ground::{Ground, Surface};
use bunraku::anim::{Pose, ik::FootPlacer};
use bunraku::{math::Affine3A, prelude::*};
use std::sync::Arc;

/// In metres. It covers the vertices that lie between the measured ones.
const SOLE_CLEARANCE: f32 = 0.002;
/// The ground is sought from this many metres above a point.
const HEADROOM: f32 = 0.5;

/// How a pose meets the ground.
#[derive(Clone, Copy, Default)]
pub(crate) struct Footing {
    /// From 0 on its feet to 1 when it kneels, sits or lies.
    pub resting: f32,
    /// Whether more than the soles may touch.
    pub is_whole: bool,
    /// The height of the outline's lowest point when it rests on a floor.
    pub gap: f32,
}

impl Footing {
    pub(crate) const UPRIGHT: Self = Self { resting: 0.0, is_whole: false, gap: SOLE_CLEARANCE };

    pub(crate) fn blended(self, other: Self, weight: f32) -> Self {
        Self {
            resting: self.resting + (other.resting - self.resting) * weight,
            is_whole: self.is_whole || other.is_whole,
            gap: self.gap + (other.gap - self.gap) * weight,
        }
    }
}

pub(crate) fn under(ground: &dyn Ground, point: Vec3) -> Option<Surface> {
    ground.below(point + Vec3::Y * HEADROOM)
}

#[derive(Clone)]
pub(crate) struct Grounder {
    placer: FootPlacer,
    soles: Skinner,
    outline: Skinner,
}

impl Grounder {
    pub(crate) fn new(fitted: &Fitted) -> Self {
        Self {
            placer: FootPlacer::new(Arc::clone(&fitted.feet)),
            soles: Skinner::new(&fitted.soles),
            outline: Skinner::new(&fitted.outline),
        }
    }

    /// `surface` is the ground under `place`, which need not be on it. A pose that `is_rough` is
    /// only fitted to the slope, with no vertex skinned.
    pub(crate) fn apply(
        &mut self,
        fitted: &Fitted,
        pose: &mut Pose,
        footing: Footing,
        (mut place, is_rough): (Affine3A, bool),
        (ground, surface): (&dyn Ground, Surface),
    ) {
        let drop = surface.height - std::mem::replace(&mut place.translation.y, surface.height);
        let (to_model, scale) = (place.inverse(), place.matrix3.y_axis.length());
        if footing.resting > 0.0 {
            let reach = 0.3 * fitted.design.0.height * scale;
            let normal = mean_normal(ground, place.translation.into(), reach);
            let normal = to_model.transform_vector3(normal).normalize();
            let tilt = Quat::from_vec4(Vec3::Y.cross(normal).extend(1.0 + normal.y));
            let tilt = Quat::IDENTITY.lerp(tilt.normalize(), footing.resting);
            move_whole(pose, if tilt.is_finite() { tilt } else { Quat::IDENTITY }, Vec3::ZERO);
        }
        self.placer.reset();
        self.placer.settings.weight = 1.0 - footing.resting;
        self.placer.apply(pose, place.as_daffine3(), ground, 0.0);
        let lift = if is_rough { 0.0 } else { self.lift(fitted, pose, footing, place, ground) };
        move_whole(pose, Quat::IDENTITY, to_model.transform_vector3(Vec3::Y * (drop + lift)));
    }

    /// How far a pose must rise for its lowest point to be on the ground.
    fn lift(
        &mut self,
        fitted: &Fitted,
        pose: &Pose,
        footing: Footing,
        place: Affine3A,
        ground: &dyn Ground,
    ) -> f32 {
        let scale = place.matrix3.y_axis.length();
        let (probe, skinner) = match footing.is_whole {
            true => (&fitted.outline, &mut self.outline),
            false => (&fitted.soles, &mut self.soles),
        };
        skinner.skin(pose, probe);
        let gaps =
            probe.regions(&skinner.points).filter_map(|(_, points)| gap(points, place, ground));
        let lift = gaps.reduce(f32::min).map_or(0.0, |gap| footing.gap * scale - gap);
        lift.max(lift * footing.resting)
    }
}

/// Of the ground within `reach` of a point on it, so that a pebble tilts no one.
fn mean_normal(ground: &dyn Ground, centre: Vec3, reach: f32) -> Vec3 {
    let height = |way: Vec3| {
        let found = under(ground, centre + (way + Vec3::Y) * reach).map(|it| it.height - centre.y);
        found.filter(|rise| rise.abs() < 1.5 * reach).unwrap_or(0.0)
    };
    let fall = |way: Vec3| height(-way) - height(way);
    Vec3::new(fall(Vec3::X), 2.0 * reach, fall(Vec3::Z)).normalize()
}

/// The least height of some neighbouring points over the ground, taken as a plane under the lowest.
/// Ground that is far above them is a wall.
fn gap(points: &[Vec3], place: Affine3A, ground: &dyn Ground) -> Option<f32> {
    let points = points.iter().map(|point| place.transform_point3(*point));
    let lowest = points.clone().min_by(|a, b| a.y.total_cmp(&b.y))?;
    let surface =
        under(ground, lowest).filter(|it| it.height < lowest.y + HEADROOM && it.normal.y > 0.3)?;
    let anchor = lowest.with_y(surface.height);
    points.map(|point| (point - anchor).dot(surface.normal) / surface.normal.y).reduce(f32::min)
}
