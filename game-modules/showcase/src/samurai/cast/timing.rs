//! When the hero's clips hit and step, and how far its attacks reach.

use super::blame;
use super::borrowing::Borrowed;
use super::grip::Grip;
use super::poser::{Poser, clip, frames};
use bunraku::anim::Clip;
use bunraku::anim::graph::Graph;
use bunraku::anim::humanoid::{Bone, Side};
use bunraku::prelude::*;
use bunraku_combat::Attack;
use bunraku_figure::KATANA_BLADE;

/// In metres: two bodies' capsules, and a little more.
const NEAREST: f32 = 0.7;
/// A kick lands when the foot has come this share of the way out.
const EXTENDED: f32 = 0.97;
/// In seconds.
const SHORTEST_ATTACK: f32 = 0.1;

pub(super) struct Timing {
    clips: Vec<Retimed>,
    /// Of the gaits that are borrowed.
    footsteps: Vec<(&'static str, f32)>,
}

/// How one of the hero's clips differs from the samurai's of its name.
struct Retimed {
    name: String,
    /// The hit and the end, in the samurai's clip and in the hero's. With no hit, both are the end.
    usual: [f32; 2],
    own: [f32; 2],
    /// The metres by which it reaches farther as it hits.
    reach: f32,
}

impl Timing {
    pub(super) fn new(
        hero: (&Model, Grip),
        samurai: &Model,
        borrowed: &[Borrowed],
    ) -> Result<Self> {
        let attacks = [Attack::kick(), Attack::slash(), Attack::slide_cut()];
        let (mut clips, mut footsteps) = (Vec::new(), Vec::new());
        for name in samurai.clips().iter().map(Clip::name) {
            let lent = borrowed.iter().find(|it| it.name == name);
            let [usual, own] = [clip(samurai, name)?.duration(), clip(hero.0, name)?.duration()];
            let mut retimed =
                Retimed { name: name.into(), usual: [usual; 2], own: [own; 2], reach: 0.0 };
            match (attacks.iter().find(|it| it.name == name), lent) {
                (Some(attack), _) => {
                    let mut striker = Striker::new(hero, attack)?;
                    let hit = lent.map_or(Ok(attack.hit_at), |it| striker.hit(it))?;
                    let mut usual = Striker::new((samurai, Grip::of_the_samurai(samurai)), attack)?;
                    (retimed.usual[0], retimed.own[0]) = (attack.hit_at, hit);
                    retimed.reach = striker.point(hit).z - usual.point(attack.hit_at).z;
                }
                (None, Some(Borrowed { hit_at: Some(_), .. })) => {
                    return Err(blame(
                        name,
                        &"only an attack hits; leave out the `@` and the time",
                    ));
                }
                (None, Some(lent)) if ["walk", "run"].contains(&name) => {
                    footsteps.extend(heel_strikes(hero.0, name)?.map(|time| (lent.name, time)));
                }
                (None, _) => {}
            }
            clips.push(retimed);
        }
        Ok(Self { clips, footsteps })
    }

    pub(super) fn fitted(&self, mut attack: Attack) -> Attack {
        if let Some(clip) = self.clips.iter().find(|it| it.name == attack.name) {
            let Attack { turned_at, step_at, arrived_at, hit_at, recovered_at, .. } = &mut attack;
            for time in [turned_at, step_at, arrived_at, hit_at, recovered_at] {
                *time = clip.at(*time);
            }
            attack.standoff = (attack.standoff + clip.reach).max(NEAREST);
        }
        attack
    }

    /// Of the samurai's graph, to where they are in the hero's clips.
    pub(super) fn move_events(&self, graph: &mut Graph) {
        graph.events.retain(|event| !self.footsteps.iter().any(|it| it.0 == event.clip));
        for event in &mut graph.events {
            let clip = self.clips.iter().find(|it| it.name == event.clip);
            event.time = clip.map_or(event.time, |it| it.at(event.time));
        }
        let footstep = |&(clip, time)| bunraku::anim::graph::Event::new("footstep", clip, time);
        graph.events.extend(self.footsteps.iter().map(footstep));
    }
}

impl Retimed {
    /// The instant of the hero's clip for one of the samurai's.
    fn at(&self, time: f32) -> f32 {
        let ([usual_hit, usual_end], [hit, end]) = (self.usual, self.own);
        if time <= usual_hit {
            hit * (time / usual_hit)
        } else {
            (hit + (end - hit) * ((time - usual_hit) / (usual_end - usual_hit))).min(end)
        }
    }
}

/// A body in the clip of an attack.
struct Striker<'a> {
    body: Poser<'a>,
    clip: &'a Clip,
    /// Without one it strikes with a limb.
    grip: Option<Grip>,
    limb: fn(Side) -> Bone,
}

impl<'a> Striker<'a> {
    fn new((model, grip): (&'a Model, Grip), attack: &Attack) -> Result<Self> {
        let grip = attack.blow.severs.then_some(grip);
        let (mut body, clip) = (Poser::new(model), clip(model, &attack.name)?);
        let knee = body.place(Bone::LowerLeg(Side::Left)).y;
        let kicks = frames(clip).into_iter().any(|time| {
            let body = body.sample(clip, time);
            Side::BOTH.into_iter().any(|side| body.place(Bone::Foot(side)).y > knee)
        });
        Ok(Self { body, clip, grip, limb: if kicks { Bone::Foot } else { Bone::Hand } })
    }

    /// The middle of the blade, or else the foot or the fist that is farthest ahead.
    fn point(&mut self, time: f32) -> Vec3 {
        let body = self.body.sample(self.clip, time);
        match self.grip {
            Some(grip) => grip.katana(body).transform_point3(KATANA_BLADE.center()),
            None => {
                let [left, right] = Side::BOTH.map(|side| body.place((self.limb)(side)));
                if left.z > right.z { left } else { right }
            }
        }
    }

    /// A blade hits where it is fast and far ahead, and a limb when it is all the way out.
    fn hit(&mut self, lent: &Borrowed) -> Result<f32> {
        let (times, length) = (frames(self.clip), self.clip.duration());
        if length < SHORTEST_ATTACK {
            return Err(blame(lent.name, &"its clip is only a pose; name an attack"));
        }
        if let Some(hit) = lent.hit_at {
            let fault =
                format!("its clip cannot hit at {hit} s; give a time above 0 and under {length}");
            return (hit > 0.0 && hit < length)
                .then_some(hit)
                .ok_or_else(|| blame(lent.name, &fault));
        }
        let points: Vec<_> = times.iter().map(|it| self.point(*it)).collect();
        let score = |near: &[Vec3]| match self.grip {
            Some(_) => near[0].distance(near[2]).sqrt() * near[1].z * near[1].z.abs(),
            None => near[1].z - points[0].z,
        };
        let scores: Vec<_> = points.windows(3).map(score).collect();
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        let enough = if self.grip.is_some() { best } else { best.min(EXTENDED * best) };
        Ok(times[1 + scores.iter().position(|it| *it >= enough).unwrap_or(0)])
    }
}

/// When each foot of a gait is farthest ahead.
fn heel_strikes(model: &Model, gait: &str) -> Result<[f32; 2]> {
    let (gait, mut body) = (clip(model, gait)?, Poser::new(model));
    Ok(Side::BOTH.map(|side| {
        let ahead = |time| (time, body.sample(gait, time).place(Bone::Foot(side)).z);
        frames(gait)
            .into_iter()
            .map(ahead)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0.0, |it| it.0)
    }))
}
