//! Thousands of foes around a fight, as a crowd whose nearest members are whole foes.

mod attention;
mod muster;
mod orders;
mod soldier;

pub(crate) use soldier::discharge;

use crate::{Aura, Combat, Foe, shaders::AURA_MATERIAL};
use bunraku::{Random, StateHasher, math::Vec3Swizzles, prelude::*};
use bunraku_crowd::{ClipId, Crowd, Crowds, MemberId};
use soldier::Kit;
use std::sync::Arc;

/// What a darkness of 1 leaves of a colour, as in `aura.material.glsl`.
const DARK: Vec3 = Vec3::new(0.007, 0.009, 0.015);

/// Keeps the members of its entity's [`Crowd`] standing around a quarry. They march in to their
/// posts, and follow if the quarry breaks out. Near a [`Focus`](bunraku_crowd::Focus) they are
/// promoted to [`Foe`]s, of whom the nearest step forward. Nobody takes the post of the slain.
///
/// Add the module [`Hordes`], and [spawn](Self::spawn) it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Horde {
    /// The entity that it surrounds. While that has no `Transform`, no new orders are given.
    pub quarry: Entity,
    /// The number of posts, with those of the slain. Raising it adds outer ranks, and lowering it
    /// takes them away.
    pub count: usize,
    /// The radius within the first rank, in metres: 12 at first.
    pub clearing: f32,
    /// The metres between neighbours in the first ranks: 1.6 at first. The far ones are looser.
    pub spacing: f32,
    /// How many step forward at once: 4 at first.
    pub challengers: usize,
    kit: Arc<Kit>,
    /// Parts by name, each with the share of the members that have it.
    gear: Vec<(String, f32)>,
    /// The standing clip and the marching one.
    clips: [ClipId; 2],
    /// By post.
    members: Vec<MemberId>,
    /// By `MemberId::index`.
    posts: Vec<Post>,
    /// The middle of the ranks in X and Z.
    centre: Vec2,
    random: Random,
}

/// A place in the ranks.
#[derive(Clone, Copy, Debug, Default)]
struct Post {
    /// From the centre.
    direction: Vec2,
    /// About how many stand nearer to that.
    rank: f32,
    /// From 0 to 1: how far off its holder keeps as a challenger.
    caution: f32,
}

impl Horde {
    /// `count` of `foe`, who look as they do in `aura`. `clips` name a loop of its model in which
    /// one stands, and a walk on the spot.
    ///
    /// A promoted member gets the `Foe`, the `Aura`, a `Character` that plays those clips, a
    /// `Controller`, `Blocking` and `FootIk`.
    pub fn new(
        quarry: Entity,
        count: usize,
        foe: &Foe,
        aura: Aura,
        clips: [&str; 2],
    ) -> Result<Self> {
        Ok(Self {
            quarry,
            count,
            clearing: 12.0,
            spacing: 1.6,
            challengers: 4,
            kit: Arc::new(Kit::new(foe, aura, clips)?),
            gear: Vec::new(),
            clips: Default::default(),
            members: Vec::new(),
            posts: Vec::new(),
            centre: Vec2::ZERO,
            random: Random::new(0),
        })
    }

    /// Shows the model's parts of this name on only a share of the members, from 0 to 1.
    #[must_use]
    pub fn with_part(mut self, name: impl Into<String>, share: f32) -> Self {
        self.gear.push((name.into(), share));
        self
    }

    /// Bakes its crowd, musters that around the quarry, and spawns the entity that has both. The
    /// next frame builds all that members, foes and corpses are drawn with.
    pub fn spawn(mut self, game: &mut Context) -> Result<Entity> {
        let quarry = self.find_quarry(game).ok_or_else(|| {
            Error::other(format!(
                "a horde cannot surround {:?}; give it a `Transform`",
                self.quarry
            ))
        })?;
        let (Kit { foe, aura, clips, .. }, kit) = (&*self.kit, Arc::clone(&self.kit));
        let mut crowd = Crowd::builder(Arc::clone(&foe.model))
            .clips(*clips)
            .body(0.2 * foe.height, foe.height)
            .coat(DARK, aura.darkness, aura.color * aura.rim)
            .promoted(move |game, entity| kit.outfit(game, entity))
            .build()?;
        foe.prepare(game, Some(AURA_MATERIAL));
        self.clips = [crowd.clip(clips[0])?, crowd.clip(clips[1])?];
        (self.centre, self.random) = (quarry.xz(), game.random.fork());
        self.muster(&mut crowd, quarry.y)?;
        Ok(game.world.spawn((self, crowd)))
    }

    fn find_quarry(&self, game: &Context) -> Option<Vec3> {
        game.world.get::<&Transform>(self.quarry).ok().map(|it| it.translation)
    }

    fn check(&self) -> Result<()> {
        let Self { count, clearing, spacing, .. } = *self;
        let fits = (0.0..=1000.0).contains(&clearing) && (0.1..=10.0).contains(&spacing);
        (fits && count <= Crowd::MAX_MEMBERS).then_some(()).ok_or_else(|| {
            Error::other(format!(
                "a horde of {count} cannot stand {spacing} m apart around {clearing} m; give it a \
                 count up to 2,000,000, a spacing from 0.1 to 10 and a clearing up to 1,000"
            ))
        })
    }

    fn hash(&self, hasher: &mut StateHasher) {
        hasher.integer(self.members.len() as u64).floats(self.centre.to_array());
    }
}

/// The module that runs every [`Horde`]. It adds [`Combat`] and `Crowds`, and adding it twice does
/// no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hordes;

impl Module for Hordes {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.single::<Self>().is_ok() {
            return Ok(());
        }
        app.context.world.spawn((self,));
        app.add_module(Combat)?.add_module(Crowds)?.hash_component("hordes", Horde::hash);
        // After the game has set the counts, and before the graphs and the crowds advance.
        app.add_system_first(Stage::Animate, orders::system());
        app.add_system_first(Stage::Animate, attention::system());
        Ok(())
    }
}
