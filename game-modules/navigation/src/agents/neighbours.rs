//! What agents see of each other, in a grid.

use super::{Progress, avoidance::MARGIN};
use bunraku::ecs::Entity;
use bunraku::math::DVec2;

/// In metres: the widest gap across which an agent minds another.
const SIGHT: f64 = 2.5;
/// How much wider a gathering is than a circle of its members' area.
const LOOSENESS: f64 = 1.3;

/// An agent or an `Avoided`, as it was before anyone chose a velocity.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub(super) entity: Entity,
    pub(super) at: DVec2,
    /// The heights of its feet and of its head.
    pub(super) span: [f32; 2],
    pub(super) radius: f64,
    pub(super) velocity: DVec2,
    /// `None` if it is no agent.
    pub(super) progress: Option<Progress>,
    pub(super) goal: Option<DVec2>,
    /// The unit direction in which it tries to go, or zero.
    pub(super) heading: DVec2,
    /// The lower goes first.
    pub(super) rank: f64,
    /// Whether it asks those in its way to make room.
    pub(super) is_pressing: bool,
    /// Whether it and other agents are blind to each other for now.
    pub(super) is_squeezing: bool,
}

impl Body {
    /// Whether it does its half of avoiding.
    pub(super) fn takes_part(&self) -> bool {
        self.heading != DVec2::ZERO
    }
}

#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub(super) body: Body,
    /// The unit direction to it, and the distance between their middles.
    pub(super) towards: DVec2,
    pub(super) distance: f64,
    /// The room between them, which is negative if they overlap.
    pub(super) gap: f64,
}

impl Neighbour {
    /// The distance at which they touch.
    pub(super) fn contact(&self) -> f64 {
        self.distance - self.gap
    }
}

#[derive(Default)]
pub(super) struct Neighbours {
    pub(super) bodies: Vec<Body>,
    /// Each body's row and column, and its index; sorted.
    cells: Vec<([i64; 2], usize)>,
    cell_size: f64,
}

impl Neighbours {
    /// Files the bodies in an order that owes nothing to the world's.
    pub(super) fn index(&mut self) {
        self.bodies.sort_unstable_by_key(|body| body.entity.id());
        self.cell_size = SIGHT + 2.0 * self.bodies.iter().map(|it| it.radius).fold(0.0, f64::max);
        let size = self.cell_size;
        self.cells.clear();
        self.cells.extend(self.bodies.iter().map(|body| cell_of(body.at, size)).zip(0..));
        self.cells.sort_unstable();
    }

    pub(super) fn body(&self, entity: Entity) -> Option<&Body> {
        let index = self.bodies.binary_search_by_key(&entity.id(), |body| body.entity.id());
        index.ok().map(|index| &self.bodies[index])
    }

    /// Whether it touches one who stands on its goal, or has joined those who gather there.
    pub(super) fn is_goal_taken(&self, me: &Body, near: &[Neighbour]) -> bool {
        let Some(goal) = me.goal else { return false };
        let has_gathered = |it: &&Body| {
            let is_same = |other: DVec2| other.distance(goal) < me.radius + it.radius + MARGIN;
            it.progress == Some(Progress::Arrived) && it.goal.is_some_and(is_same)
        };
        // Without a bound on the gathering's radius, it would grow as a queue.
        let is_within_gathering = || {
            let area: f64 =
                self.bodies.iter().filter(has_gathered).map(|it| it.radius * it.radius).sum();
            me.at.distance(goal) < LOOSENESS * (me.radius + area.sqrt())
        };
        near.iter().take_while(|it| it.gap < 4.0 * MARGIN).any(|it| match it.body.progress {
            None | Some(Progress::Idle) => it.body.at.distance(goal) < it.contact(),
            _ => {
                has_gathered(&&it.body)
                    && (me.progress == Some(Progress::Arrived) || is_within_gathering())
            }
        })
    }

    /// Replaces `found` with those in sight of a body, the nearest first.
    pub(super) fn around(&self, me: &Body, found: &mut Vec<Neighbour>) {
        found.clear();
        let [row, column] = cell_of(me.at, self.cell_size);
        for row in row - 1..=row + 1 {
            let first = self.cells.partition_point(|(cell, _)| *cell < [row, column - 1]);
            let cells = self.cells[first..].iter().take_while(|it| it.0 <= [row, column + 1]);
            found.extend(cells.filter_map(|(_, index)| meet(me, &self.bodies[*index])));
        }
        let id = |it: &Neighbour| it.body.entity.id();
        found.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap).then(id(a).cmp(&id(b))));
    }
}

fn cell_of(at: DVec2, size: f64) -> [i64; 2] {
    [at.y, at.x].map(|it| i64::from((it / size).floor() as i32))
}

fn meet(me: &Body, other: &Body) -> Option<Neighbour> {
    let (offset, contact) = (other.at - me.at, me.radius + other.radius);
    let is_level = me.span[0] < other.span[1] && other.span[0] < me.span[1];
    let is_in_sight = offset.length_squared() < (contact + SIGHT) * (contact + SIGHT);
    let is_passing = (me.is_squeezing || other.is_squeezing) && other.progress.is_some();
    (is_level && is_in_sight && !is_passing && other.entity != me.entity).then(|| {
        let distance = offset.length();
        let towards = if distance > 1e-6 { offset / distance } else { parting(me, other) };
        Neighbour { body: *other, towards, distance, gap: distance - contact }
    })
}

/// A direction for two who stand on one point, as if all such stood on a tiny circle.
fn parting(me: &Body, other: &Body) -> DVec2 {
    let on_circle = |body: &Body| DVec2::from(libm::sincos(body.entity.id().into()));
    (on_circle(other) - on_circle(me)).normalize_or(DVec2::X)
}
