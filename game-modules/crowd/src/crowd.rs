//! The component that holds a crowd.

use crate::{
    ClipId, CrowdBuilder, CrowdError, Member, MemberId, Parts, Path, PathId,
    bake::Bake,
    device::SharedLink,
    entities::Entities,
    members::Members,
    promotion::Promotion,
    recipe::{Body, Recipe},
};
use bunraku::{
    ClipKey, StateHasher,
    assets::Model,
    math::{Vec2, Vec3},
};
use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);

/// Many copies of one model. Spawn it as a component; it needs no `Transform`, as its members
/// stand in the world's space.
///
/// A change counts from the end of the last game step, and uploads that member alone.
pub struct Crowd {
    /// Tells this crowd from every other.
    pub(crate) serial: u64,
    pub(crate) recipe: Arc<Recipe>,
    pub(crate) bake: Arc<Bake>,
    pub(crate) members: Members,
    pub(crate) entities: Entities,
    pub(crate) promotion: Promotion,
    /// Set once a device has the crowd.
    pub(crate) link: Option<SharedLink>,
}

impl Crowd {
    /// The most members of one crowd.
    pub const MAX_MEMBERS: usize = 2_000_000;
    /// The most clips that one crowd bakes.
    pub(crate) const MAX_CLIPS: usize = 256;
    /// The most paths of one crowd.
    pub(crate) const MAX_PATHS: usize = 4096;
    /// The farthest from the origin that a member can be put along any axis, in metres.
    pub(crate) const MAX_DISTANCE: f32 = 100_000.0;

    /// Bakes all of a model's clips.
    pub fn new(model: impl Into<Arc<Model>>) -> Result<Self, CrowdError> {
        Self::builder(model).build()
    }

    /// Starts a crowd with choices of its own.
    pub fn builder(model: impl Into<Arc<Model>>) -> CrowdBuilder {
        CrowdBuilder::new(model.into())
    }

    pub(crate) fn assemble(
        recipe: Recipe,
        bake: Bake,
        body: Body,
        field: Option<[Vec2; 2]>,
    ) -> Self {
        let durations = recipe.clips.iter().map(|clip| recipe.model.clips()[*clip].duration());
        Self {
            serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed),
            members: Members::new(durations.collect(), body, field),
            recipe: Arc::new(recipe),
            bake: Arc::new(bake),
            entities: Entities::default(),
            promotion: Promotion::default(),
            link: None,
        }
    }

    /// The model.
    pub fn model(&self) -> &Arc<Model> {
        &self.recipe.model
    }

    /// The baked clip with this name, or this index in the model.
    pub fn clip(&self, clip: impl ClipKey) -> Result<ClipId, CrowdError> {
        let model = self.model();
        let index = clip.index_in(model).map_err(|it| CrowdError::Unknown(it.to_string()))?;
        let baked = self.recipe.clips.iter().position(|baked| *baked == index);
        baked.map(|baked| ClipId(baked as u8)).ok_or_else(|| {
            CrowdError::Unknown(format!(
                "{}: the crowd did not bake \"{}\"; add it to `CrowdBuilder::clips`",
                model.name(),
                model.clips()[index].name()
            ))
        })
    }

    /// The seconds that a clip takes at speed 1, or 0 if it is not this crowd's.
    pub fn duration(&self, clip: ClipId) -> f32 {
        self.members.duration(clip)
    }

    /// The parts of this name, and those on a node of this name or below it.
    pub fn parts(&self, name: &str) -> Result<Parts, CrowdError> {
        Parts::named(self.model(), name)
    }

    /// Keeps a path for members to follow, for as long as the crowd lives.
    pub fn add_path(&mut self, path: &Path) -> Result<PathId, CrowdError> {
        let repair = "let members share paths, each with a `side` of its own";
        self.members.paths.add(path).map_err(|(what, limit)| self.full(what, limit, repair))
    }

    /// Adds a member.
    pub fn spawn(&mut self, member: Member) -> Result<MemberId, CrowdError> {
        if self.len() >= Self::MAX_MEMBERS {
            return Err(self.full("members", Self::MAX_MEMBERS, "spawn the rest in another crowd"));
        }
        self.members.check(&member)?;
        Ok(self.members.spawn(&member))
    }

    /// Adds all of these members, or after an error none.
    pub fn extend(
        &mut self,
        members: impl IntoIterator<Item = Member>,
    ) -> Result<Vec<MemberId>, CrowdError> {
        let mut ids = Vec::new();
        let spawned = members.into_iter().try_for_each(|it| self.spawn(it).map(|id| ids.push(id)));
        if spawned.is_err() {
            ids.iter().rev().for_each(|id| self.members.remove(id.index()));
        }
        spawned.map(|()| ids)
    }

    /// Takes a member out.
    pub fn remove(&mut self, id: MemberId) -> Result<(), CrowdError> {
        let slot = self.members.find(id).ok_or(CrowdError::NoMember(id))?;
        self.members.remove(slot);
        Ok(())
    }

    /// Shows `edit` the member as it is now, and applies the fields that it changed. Another
    /// position is a jump, and another clip a crossfade.
    pub fn change(
        &mut self,
        id: MemberId,
        edit: impl FnOnce(&mut Member),
    ) -> Result<(), CrowdError> {
        let before = self.get(id).ok_or(CrowdError::NoMember(id))?;
        let mut after = before;
        edit(&mut after);
        self.members.check_change(&before, &after)?;
        self.members.change(id.index(), &before, &after);
        Ok(())
    }

    /// A member as it is now, with its numbers rounded as the GPU holds them.
    pub fn get(&self, id: MemberId) -> Option<Member> {
        self.members.find(id).map(|slot| self.members.describe(slot))
    }

    /// Where a member is at the end of the last game step: exactly where that step draws it.
    pub fn position(&self, id: MemberId) -> Option<Vec3> {
        self.members.find(id).map(|slot| self.members.position(slot))
    }

    /// Whether the member has not been removed.
    pub fn contains(&self, id: MemberId) -> bool {
        self.members.find(id).is_some()
    }

    /// Every member, by [`MemberId::index`].
    pub fn ids(&self) -> impl Iterator<Item = MemberId> {
        self.members.living().map(|slot| self.members.id(slot))
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether there is no member.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        self.members.hash(hasher);
    }

    pub(crate) fn full(
        &self,
        what: &'static str,
        limit: usize,
        repair: &'static str,
    ) -> CrowdError {
        CrowdError::Full { model: self.model().name().to_owned(), what, limit, repair }
    }
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Crowd({} of {})", self.len(), self.model().name())
    }
}
