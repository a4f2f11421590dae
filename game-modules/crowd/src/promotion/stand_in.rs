//! The entity that stands in for a promoted member.

use crate::members::record::{WHITE, unpack_angle};
use crate::{Crowd, MemberId, Motion, coat::three_roots, shaders};
use bunraku::{
    MaterialShaders, StateHasher,
    anim::{Pose, Skeleton},
    ecs::{Without, World},
    math::Affine3A,
    prelude::*,
};
use bunraku_characters::Character;

const TINT: MaterialShaders = shaders::TINT_MATERIAL;

/// Marks the character of a promoted member. The crowd spawns and despawns the entity.
///
/// The member lives on unseen: it moves, keeps others apart and answers queries, and the character
/// follows it. Once the game moves the character instead, as a controller or a ragdoll does, the
/// member turns [still](Motion::Still) and is taken along.
#[derive(Debug)]
pub struct Promoted {
    crowd: Entity,
    member: MemberId,
    is_kept: bool,
    is_wanted: bool,
    /// How far its own pose has taken over from the member's, before and after the last step.
    progress: [f32; 2],
    /// Where the member and the entity were after the last step.
    member_place: Transform,
    own_place: Transform,
    hidden_parts: u32,
    /// Room for the member's pose, and for that of the clip that it fades to.
    poses: [Pose; 2],
}

impl Promoted {
    /// The entity that has the [`Crowd`].
    pub fn crowd(&self) -> Entity {
        self.crowd
    }

    /// The member that it stands in for.
    pub fn member(&self) -> MemberId {
        self.member
    }

    /// Whether it stays promoted however far it is from every [`Focus`](crate::Focus).
    pub fn is_kept(&self) -> bool {
        self.is_kept
    }

    /// Sets [`Self::is_kept`]. It counts against the budget all the while.
    pub fn set_kept(&mut self, is_kept: bool) {
        self.is_kept = is_kept;
    }

    /// How far it has taken over from its member: 0 as it comes and as it goes, and 1 between. Fade
    /// in by this whatever a member lacks.
    pub fn presence(&self) -> f32 {
        self.weight(0.0)
    }

    pub(super) fn fade_by(&mut self, change: f32) {
        self.is_wanted = change > 0.0;
        self.progress = [self.progress[1], (self.progress[1] + change).clamp(0.0, 1.0)];
    }

    pub(super) fn has_faded_out(&self) -> bool {
        !self.is_wanted && self.progress[1] == 0.0
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.integer(self.member.slot).float(self.progress[1]).integer(self.is_kept);
    }

    /// The weight of its own pose, `lag` steps before now.
    fn weight(&self, lag: f32) -> f32 {
        let [before, after] = self.progress;
        let progress = (after + (before - after) * lag).clamp(0.0, 1.0);
        progress * progress * (3.0 - 2.0 * progress)
    }

    /// Its member's pose, or `None` if the member is gone.
    fn member_pose(&mut self, world: &World, lag: f32) -> Option<&mut Pose> {
        let crowd = world.get::<&Crowd>(self.crowd).ok()?;
        let [pose, scratch] = &mut self.poses;
        crowd.sample_slot(crowd.members.find(self.member)?, lag, pose, scratch);
        Some(pose)
    }
}

impl Crowd {
    /// A member's local pose at the end of the last game step, as when starting a ragdoll.
    pub fn pose(&self, id: MemberId) -> Option<Pose> {
        let [mut pose, mut scratch] = [(); 2].map(|()| Pose::rest(self.model().skeleton()));
        self.sample_slot(self.members.find(id)?, 0.0, &mut pose, &mut scratch);
        Some(pose)
    }

    /// From the model's space to the world's, at the end of the last game step.
    pub fn transform(&self, id: MemberId) -> Option<Transform> {
        let slot = self.members.find(id)?;
        let (sine, cosine) = libm::sincosf(unpack_angle(self.members.heading(slot)) / 2.0);
        Some(Transform {
            translation: self.members.position(slot),
            rotation: Quat::from_xyzw(0.0, sine, 0.0, cosine),
            scale: Vec3::splat(self.members.records[slot].scale()),
        })
    }

    fn sample_slot(&self, slot: usize, lag: f32, pose: &mut Pose, scratch: &mut Pose) {
        let (playing, model) = (self.members.playing(slot), self.model());
        let weight = playing.weight(lag);
        let layers = [(playing.fading, &mut *pose), (playing.clip, &mut *scratch)];
        for (playhead, pose) in layers.into_iter().skip(usize::from(weight == 1.0)) {
            match self.recipe.clips.get(usize::from(playhead.clip.0)) {
                Some(clip) => {
                    let clip = &model.clips()[*clip];
                    clip.sample(playhead.share(playing.elapsed, lag) * clip.duration(), pose);
                }
                None => *pose = Pose::rest(model.skeleton()),
            }
        }
        if weight == 1.0 { std::mem::swap(pose, scratch) } else { pose.blend(scratch, weight) }
    }

    /// As `tint.material.glsl` reads them.
    fn tint_parameters(&self, slot: usize) -> [Vec4; 2] {
        let parts = self.recipe.tinted_parts;
        let tint = three_roots(self.members.records[slot].tint(), WHITE);
        let coat = Vec4::from_array(bytemuck::cast(self.recipe.coat));
        [coat, Vec4::new(tint, (parts & 0xffff) as f32, (parts >> 16) as f32, 0.0)]
    }
}

pub(super) fn spawn(game: &mut Context, crowd_entity: Entity, member: MemberId) -> Result<()> {
    let entity = game.world.reserve_entity();
    let mut crowd = game.world.get::<&mut Crowd>(crowd_entity).map_err(Error::other)?;
    let (slot, place) = (member.index(), crowd.transform(member).unwrap_or(Transform::IDENTITY));
    let mut instance =
        ModelInstance::new(crowd.model().clone()).with_skinning(crowd.recipe.skinning);
    instance.set_casts_shadows(crowd.recipe.casts_shadows);
    let mut poses = [instance.pose().clone(), instance.pose().clone()];
    crowd.sample_slot(slot, 0.0, instance.pose_mut(), &mut poses[0]);
    instance.resolve();
    let hooks = MaterialHooks::new(TINT).with_parameters(crowd.tint_parameters(slot));
    let promoted = Promoted {
        crowd: crowd_entity,
        member,
        is_kept: false,
        is_wanted: true,
        progress: [0.0; 2],
        member_place: place,
        own_place: place,
        hidden_parts: 0,
        poses,
    };
    crowd.members.set_promoted(slot, true);
    crowd.promotion.characters.insert(member, entity);
    let outfit = crowd.promotion.outfit.clone();
    drop(crowd);
    game.world.insert(entity, (place, instance, hooks, promoted)).map_err(Error::other)?;
    outfit.map_or(Ok(()), |outfit| outfit(game, entity))
}

/// Keeps each character and its member together, and alike.
pub(super) fn follow(game: &mut Context) -> Result<()> {
    type Follower<'a> =
        (&'a mut Promoted, &'a mut Transform, &'a mut ModelInstance, Option<&'a mut MaterialHooks>);
    for (promoted, place, instance, hooks) in &mut game.world.query::<Follower<'_>>() {
        let Ok(mut crowd) = game.world.get::<&mut Crowd>(promoted.crowd) else { continue };
        let Some(slot) = crowd.members.find(promoted.member) else { continue };
        let leads = *place != promoted.own_place;
        if leads {
            let ahead = place.rotation * Vec3::Z;
            crowd.change(promoted.member, |member| {
                (member.position, member.motion) = (place.translation, Motion::Still);
                member.yaw = libm::atan2f(ahead.x, ahead.z);
            })?;
        }
        let member_place = crowd.transform(promoted.member).unwrap_or(*place);
        if !leads && member_place != promoted.member_place {
            *place = member_place;
        }
        (promoted.member_place, promoted.own_place) = (member_place, *place);

        let hidden = crowd.members.records[slot].hidden_parts;
        let changed = hidden ^ std::mem::replace(&mut promoted.hidden_parts, hidden);
        for part in (0..u32::BITS as usize).filter(|part| changed >> part & 1 == 1) {
            instance.set_part_visible(part, hidden >> part & 1 == 0);
        }
        if let Some(hooks) = hooks.filter(|hooks| hooks.shaders == TINT) {
            hooks.parameters = crowd.tint_parameters(slot);
        }
    }
    Ok(())
}

/// Has what characters are drawn with built in their crowd's first frame, even one before any step.
pub(super) fn prepare(game: &mut Context) -> Result<()> {
    for crowd in game.world.query_mut::<&mut Crowd>() {
        if crowd.promotion.outfit.is_some() && !crowd.promotion.is_prepared {
            crowd.promotion.is_prepared = true;
            game.assets.prepare(crowd.model(), Some(TINT));
        }
    }
    Ok(())
}

/// A character with no graph plays its member's clips, beneath whatever corrects its pose.
pub(super) fn pose(game: &mut Context) -> Result<()> {
    type Graphless<'a> = Without<(&'a mut Promoted, &'a mut ModelInstance), &'a Character>;
    let lag = 1.0 - game.clocks.step_fraction();
    for (promoted, instance) in &mut game.world.query::<Graphless<'_>>() {
        if let Some(pose) = promoted.member_pose(&game.world, lag) {
            instance.pose_mut().clone_from(pose);
        }
    }
    Ok(())
}

/// Leans each finished pose toward the member's, which it equals as it comes and as it goes.
pub(super) fn fade(game: &mut Context) -> Result<()> {
    type Fading<'a> = (&'a mut Promoted, &'a mut ModelInstance, Option<&'a Character>);
    let lag = 1.0 - game.clocks.step_fraction();
    for (promoted, instance, character) in &mut game.world.query::<Fading<'_>>() {
        let (weight, own, member) =
            (promoted.weight(lag), promoted.own_place, promoted.member_place);
        if weight < 1.0
            && (weight == 0.0 || character.is_none_or(Character::is_posed))
            && let Some(pose) = promoted.member_pose(&game.world, lag)
        {
            if own != member {
                shift(
                    pose,
                    instance.model().skeleton(),
                    own.to_affine().inverse() * member.to_affine(),
                );
            }
            instance.pose_mut().blend(pose, 1.0 - weight);
        }
    }
    Ok(())
}

/// Moves a whole pose within its model's space.
fn shift(pose: &mut Pose, skeleton: &Skeleton, offset: Affine3A) {
    for root in (0..skeleton.joint_count()).filter(|joint| skeleton.parent(*joint).is_none()) {
        pose.set_joint(root, Transform::from_affine(offset * pose.joint(root).to_affine()));
    }
}
