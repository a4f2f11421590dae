//! Where the posts are, and who holds them.

use super::{Horde, Post};
use crate::heading::ahead;
use bunraku::math::Vec3Swizzles;
use bunraku::prelude::*;
use bunraku_crowd::{Crowd, Member, Parts};
use std::f64::consts::TAU;

/// The share of a turn from one post to the next, which leaves no spokes and no gaps.
const GOLDEN_TURN: f64 = 0.381_966_011_250_105_1;
/// The most by which a post strays from that pattern, in spacings.
const DISORDER: f32 = 0.25;
/// The far ranks lie up to so many times as deep, and half way to that from so many metres back.
const LOOSENING: [f32; 2] = [2.5, 50.0];
/// A newcomer starts so many times as far out as its post.
const APPROACH: f32 = 1.45;

impl Horde {
    /// The metres from the centre of the post that has `rank` others within it.
    pub(super) fn radius_at(&self, rank: f32) -> f32 {
        let area = rank.max(0.0) * self.spacing * self.spacing / std::f32::consts::PI;
        let depth = (self.clearing * self.clearing + area).sqrt() - self.clearing;
        self.clearing + depth * (1.0 + (LOOSENING[0] - 1.0) * depth / (depth + LOOSENING[1]))
    }

    /// Fills new posts with members who march in from afar, and clears those past the count.
    pub(super) fn muster(&mut self, crowd: &mut Crowd, height: f32) -> Result<()> {
        self.check()?;
        for member in self.members.drain(self.count.min(self.members.len())..) {
            crowd.remove(member).ok();
        }
        while self.members.len() < self.count {
            let post = self.new_post();
            let start = self.centre + post.direction * (APPROACH * self.radius_at(post.rank));
            let mut hidden = Parts::NONE;
            for (name, share) in &self.gear {
                if self.random.between(0.0..1.0) >= *share {
                    hidden = hidden | crowd.parts(name)?;
                }
            }
            let member = Member::new(Vec3::new(start.x, height, start.y), self.clips[1])
                .with_hidden(hidden)
                .with_scale(self.random.between(0.94..1.06))
                .with_speed(self.random.between(0.85..1.15))
                .with_time(self.random.between(0.0..crowd.duration(self.clips[1])));
            let member = crowd.spawn(member.with_velocity(-post.direction * self.pace(&member)))?;
            self.members.push(member);
            self.posts.resize(self.posts.len().max(member.index() + 1), Post::default());
            self.posts[member.index()] = post;
        }
        Ok(())
    }

    fn new_post(&mut self) -> Post {
        let number = self.members.len();
        let around = TAU as f32 * self.radius_at(number as f32).max(self.spacing) / self.spacing;
        let [aside, back] = [(); 2].map(|()| self.random.between(-DISORDER..DISORDER));
        let turns = (number as f64 * GOLDEN_TURN).fract() + f64::from(aside / around);
        Post {
            direction: ahead((TAU * turns) as f32).xz(),
            rank: (number as f32 + back * around).abs(),
            caution: self.random.between(0.0..1.0),
        }
    }

    /// The metres a second at which its feet do not slide.
    pub(super) fn pace(&self, member: &Member) -> f32 {
        self.kit.pace * member.speed * member.scale
    }
}
