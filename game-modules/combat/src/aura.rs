//! The look of the uncanny: darkness, a glowing rim, and an edge at which a model burns away.

use crate::shaders::AURA_MATERIAL;
use bunraku::math::{DAffine3, DVec3};
use bunraku::prelude::*;

/// The metres by which the shader's edge strays at most, and the share of that which it glows for.
const RAGGED_REACH: f32 = 0.25;
const GLOW: f32 = 0.3;
/// A plane that is so many metres off leaves any model whole.
const NOWHERE: f32 = 1e9;
/// A longer chain of parents than this is not searched for an edge.
const MAX_DEPTH: usize = 16;

/// Draws the entity's model darkened, with a glowing rim, and dissolving or clipped. Shadows
/// follow. It owns the entity's [`MaterialHooks`], so spawn its [`bundle`](Self::bundle).
///
/// An aura that leaves its model whole takes the edge of the nearest ancestor that has one, so gear
/// burns away with its owner.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aura {
    /// The linear colour of the rim and of the burning edge, from 0 to 1.
    pub color: Vec3,
    /// The radiance of the rim.
    pub rim: f32,
    /// From 0, the model's own colours, to 1, a black that takes no light. The darker, the thinner
    /// the rim.
    pub darkness: f32,
    /// How brightly the edge burns, from 0 to 1.
    pub burn: f32,
    /// The metres by which a dissolving edge strays, up to 0.25.
    pub raggedness: f32,
    edge: Option<Edge>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Edge {
    Dissolve { ends: [Vec3; 2], progress: f32 },
    Clip { point: Vec3, normal: Vec3, stretched: Option<[Vec3; 2]> },
}

/// In the world. What lies toward `normal` is gone.
struct Plane {
    point: DVec3,
    normal: Vec3,
    raggedness: f32,
}

impl Default for Aura {
    /// It changes nothing until it is given an edge, which burns like embers.
    fn default() -> Self {
        let color = Vec3::new(1.0, 0.17, 0.02);
        Self { color, rim: 0.0, darkness: 0.0, burn: 1.0, raggedness: 0.16, edge: None }
    }
}

impl Aura {
    /// Nearly black with a rim of embers, which can be read against a night sky from far off.
    pub fn ember() -> Self {
        Self { rim: 1.5, darkness: 0.95, ..Self::default() }
    }

    /// All black, with a faint cold rim.
    pub fn shadow() -> Self {
        Self { darkness: 1.0, ..Self::glowing(Vec3::new(0.2, 0.16, 1.0), 0.25) }
    }

    /// The model's own materials, with a rim.
    pub fn glowing(color: Vec3, rim: f32) -> Self {
        Self { color, rim, ..Self::default() }
    }

    /// The components that an entity needs.
    pub fn bundle(self) -> (Self, MaterialHooks) {
        (self, MaterialHooks::new(AURA_MATERIAL))
    }

    /// Burns the model away along a line in its own space: it is whole at a `progress` of 0, and
    /// gone from `start` to `end` at 1. Run that backwards to forge something.
    pub fn dissolve(&mut self, start: Vec3, end: Vec3, progress: f32) {
        self.edge = Some(Edge::Dissolve { ends: [start, end], progress });
    }

    /// Shows nothing beyond a plane of the world, toward its `normal`, and burns a line on it.
    pub fn clip(&mut self, point: Vec3, normal: Vec3) {
        self.edge = Some(Edge::Clip { point, normal, stretched: None });
    }

    /// As [`Self::clip`], and draws out the model from `start` on, so that `end` always reaches
    /// through the plane. Both are in its own space.
    pub fn clip_stretched(&mut self, point: Vec3, normal: Vec3, start: Vec3, end: Vec3) {
        self.edge = Some(Edge::Clip { point, normal, stretched: Some([start, end]) });
    }

    /// Takes away the edge.
    pub fn show_whole(&mut self) {
        self.edge = None;
    }

    /// Whether it is neither dissolving nor clipped.
    pub fn is_whole(&self) -> bool {
        self.edge.is_none()
    }

    fn plane(&self, place: DAffine3) -> Option<Plane> {
        let plane = match self.edge? {
            Edge::Dissolve { ends, progress } => {
                let [start, end] = ends.map(|it| place.transform_point3(it.as_dvec3()));
                let raggedness = self.raggedness.clamp(0.0, RAGGED_REACH);
                let way = (end - start).normalize_or_zero();
                let stray = way * f64::from(raggedness * (1.0 + GLOW));
                let point = (start - stray).lerp(end + stray, progress.clamp(0.0, 1.0).into());
                Plane { point, normal: -way.as_vec3(), raggedness }
            }
            Edge::Clip { point, normal, .. } => Plane {
                point: point.as_dvec3(),
                normal: normal.normalize_or_zero(),
                raggedness: 0.0,
            },
        };
        (plane.point.is_finite() && plane.normal != Vec3::ZERO).then_some(plane)
    }

    fn write(&self, place: DAffine3, plane: Option<Plane>, hooks: &mut MaterialHooks) {
        let (normal, raggedness) =
            plane.as_ref().map_or((Vec3::Y, 0.0), |it| (it.normal, it.raggedness));
        let along = |point: DVec3| (point - place.translation).dot(normal.as_dvec3()) as f32;
        let distance = plane.as_ref().map_or(NOWHERE, |it| along(it.point));
        let (mut stretch, mut begins) = (1.0, 0.0);
        hooks.margin = 0.0;
        if let (Some(Edge::Clip { stretched: Some(ends), .. }), Some(_)) = (self.edge, plane) {
            let [start, end] = ends.map(|it| along(place.transform_point3(it.as_dvec3())));
            // A little past the plane, so that no end face shows.
            let reach = distance + 0.05 * (end - start);
            if start < end && end < reach {
                (stretch, begins) = ((reach - start) / (end - start), start);
                hooks.margin = reach - end;
            }
        }
        let style = Vec3::new(self.darkness, raggedness / RAGGED_REACH, self.burn);
        let color = Vec3::from(self.color.max(Vec3::ZERO).to_array().map(f32::sqrt));
        hooks.shaders = AURA_MATERIAL;
        hooks.parameters = [
            Vec4::new(three_bytes(color), self.rim.max(0.0), three_bytes(style), begins),
            (normal * stretch).extend(distance),
        ];
    }
}

/// Three numbers from 0 to 1, as a whole number that a float holds exactly.
fn three_bytes(shares: Vec3) -> f32 {
    let [high, middle, low] = shares.to_array().map(|it| (it * 255.0).round() as u8);
    u32::from_be_bytes([0, high, middle, low]) as f32
}

pub(crate) fn system() -> System {
    let write = |game: &Context| {
        let links = game.world.view::<(Option<&Aura>, &GlobalTransform, Option<&Parent>)>();
        type Shown<'a> = (Entity, &'a Aura, &'a GlobalTransform, &'a mut MaterialHooks);
        for (entity, aura, place, hooks) in &mut game.world.query::<Shown<'_>>() {
            let lineage = std::iter::successors(links.get(entity), |it| links.get(it.2?.entity));
            let plane = lineage.take(MAX_DEPTH).find_map(|it| it.0?.plane(it.1.affine()));
            aura.write(place.affine(), plane, hooks);
        }
    };
    let system = System::new("write auras", write).reads::<Aura>().reads::<Parent>();
    system.reads::<GlobalTransform>().writes::<MaterialHooks>()
}
