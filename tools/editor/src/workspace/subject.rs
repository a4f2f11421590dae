//! The model that is open, and all that the user has chosen for it.

use super::fields;
use super::graph::GraphEditor;
use super::paint::Paint;
use super::rig::{Rig, visible_parts};
use super::set::{self, OnSet, Set, Shot};
use super::task::Task;
use super::timeline::Playhead;
use crate::Host;
use bunraku::anim::humanoid::Bone;
use bunraku::anim::{Binding, Pose};
use bunraku::prelude::*;
use bunraku_characters::Character;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shading {
    Shaded,
    Weights,
    Influences,
}

/// Another file's clips on this model.
pub(super) struct Loan {
    pub lender: Rig,
    /// The model with the lender's clips before its own.
    pub model: Arc<Model>,
}

pub(super) struct Subject {
    pub rig: Rig,
    pub loan: Option<Loan>,
    pub borrowing: Option<Task<Loan>>,
    pub shows_lender: bool,
    pub playhead: Playhead,
    pub joint: usize,
    pub skinning: SkinningMethod,
    pub shading: Shading,
    pub graph: GraphEditor,
    hooks: Option<MaterialHooks>,
    painted: Option<(Paint, Arc<Model>)>,
    painting: Option<Task<(Paint, Arc<Model>)>>,
}

impl Subject {
    /// `entity` is the game's character that it stands for.
    pub(super) fn new(rig: Rig, entity: Option<Entity>, game: &Context) -> Self {
        let world = &game.world;
        let instance = entity.and_then(|it| world.get::<&ModelInstance>(it).ok());
        let player = entity.and_then(|it| world.get::<&ClipPlayer>(it).ok());
        let character = entity.and_then(|it| Some((it, world.get::<&Character>(it).ok()?)));
        let busiest = || (0..rig.census.by_joint.len()).max_by_key(|it| rig.census.by_joint[*it]);
        Self {
            loan: None,
            borrowing: None,
            shows_lender: true,
            playhead: Playhead::new(&rig.model, player.map(|it| it.clip())),
            joint: rig.humanoid.joint(Bone::Chest).or_else(busiest).unwrap_or(0),
            skinning: instance.map_or(rig.model.skinning_method(), |it| it.skinning()),
            shading: Shading::Shaded,
            graph: GraphEditor::new(&rig.model, character.as_ref().map(|(it, c)| (*it, &**c))),
            hooks: entity.and_then(|it| world.get::<&MaterialHooks>(it).ok()).map(|it| *it),
            painted: None,
            painting: None,
            rig,
        }
    }

    /// With any borrowed clips.
    pub(super) fn model(&self) -> &Arc<Model> {
        self.loan.as_ref().map_or(&self.rig.model, |loan| &loan.model)
    }

    /// How many of the first clips are borrowed.
    pub(super) fn borrowed_count(&self) -> usize {
        self.loan.as_ref().map_or(0, |loan| loan.lender.model.clips().len())
    }

    pub(super) fn borrow(&mut self, lender: impl FnOnce() -> Result<Arc<Model>> + Send + 'static) {
        let own = Arc::clone(&self.rig.model);
        self.borrowing = Some(Task::start(move || {
            let lender = lender()?;
            let model = Arc::new(Model::clone(&own).with_clips_from(&lender)?);
            Ok(Loan { lender: Rig::measure(lender, None), model })
        }));
    }

    pub(super) fn set_loan(&mut self, loan: Option<Loan>) {
        self.loan = loan;
        let model = Arc::clone(self.model());
        self.playhead = Playhead::new(&model, (self.borrowed_count() > 0).then_some(0));
        self.graph.set_model(&model);
    }

    /// Goes on with the same model as its file now has it.
    pub(super) fn replace_rig(&mut self, rig: Rig) {
        let (lender, playhead) = (self.loan.take().map(|it| it.lender.model), self.playhead);
        self.joint = self.joint.min(rig.model.skeleton().joint_count().saturating_sub(1));
        (self.rig, self.painted, self.painting, self.borrowing) = (rig, None, None, None);
        self.set_loan(None);
        match lender {
            Some(lender) => self.borrow(move || Ok(lender)),
            None => self.playhead = playhead,
        }
    }

    /// Whether another thread is at work for it.
    pub(super) fn is_busy(&self) -> bool {
        self.borrowing.is_some() || self.painting.is_some()
    }

    /// Takes what other threads have finished. An error is that of borrowing.
    pub(super) fn collect(&mut self, host: &mut Host) -> Result<()> {
        if let Some(painted) = self.painting.as_mut().and_then(|it| it.poll(host.game)) {
            self.painting = None;
            self.painted = painted.inspect_err(|error| host.warn(error)).ok();
            if self.painted.is_none() {
                self.shading = Shading::Shaded;
            }
        }
        let stale =
            self.paint().filter(|it| self.painted.as_ref().is_none_or(|done| done.0 != *it));
        if let Some(paint) = stale.filter(|_| self.painting.is_none()) {
            let model = Arc::clone(&self.rig.model);
            self.painting = Some(Task::start(move || Ok((paint, Arc::new(paint.apply(&model)?)))));
        }
        if let Some(loan) = self.borrowing.as_mut().and_then(|it| it.poll(host.game)) {
            self.borrowing = None;
            self.set_loan(Some(loan?));
        }
        Ok(())
    }

    fn paint(&self) -> Option<Paint> {
        match self.shading {
            Shading::Shaded => None,
            Shading::Weights => Some(Paint::Weights(self.joint)),
            Shading::Influences => Some(Paint::Influences),
        }
    }

    /// The rig that stands beside it, while one of that rig's clips plays.
    pub(super) fn lender(&self) -> Option<&Rig> {
        let is_borrowed = self.playhead.clip.is_some_and(|clip| clip < self.borrowed_count());
        self.loan.as_ref().filter(|_| is_borrowed && self.shows_lender).map(|loan| &loan.lender)
    }

    /// Puts it on the set, in its graph's pose or its clip's. `right` is the camera's.
    pub(super) fn stage(
        &mut self,
        game: &mut Context,
        set: &Set,
        by_graph: bool,
        right: Vec3,
    ) -> Shot {
        let [puppet, beside] = set.puppets;
        let painted = self.painted.as_ref().filter(|_| !by_graph && self.paint().is_some());
        set::dress(game, puppet, Some(painted.map_or(&self.rig.model, |(_, model)| model)));
        match self.hooks.filter(|_| painted.is_none()) {
            Some(hooks) => drop(game.world.insert_one(puppet, hooks)),
            None => drop(game.world.remove_one::<MaterialHooks>(puppet)),
        }
        let lender = self.lender().filter(|_| !by_graph);
        set::dress(game, beside, lender.map(|rig| &rig.model));
        let width = |rig: &Rig| (0.85 * rig.size.x).max(rig.size.z).max(1.2);
        let gap = lender.map_or(0.0, |lender| 0.5 * (width(lender) + width(&self.rig)));

        let (model, playhead) = (Arc::clone(self.model()), self.playhead);
        let write = |instance: &mut ModelInstance| {
            instance.set_skinning(self.skinning);
            match by_graph {
                true => self.graph.preview.sample(instance.pose_mut()),
                false => sample(&model, playhead, instance.pose_mut()),
            }
        };
        let travel = set::pose(game, puppet, &self.rig, write, |_| right * gap / 2.0);
        if let Some(lender) = self.lender().filter(|_| !by_graph) {
            let write = |it: &mut ModelInstance| sample(&lender.model, playhead, it.pose_mut());
            set::pose(game, beside, lender, write, |own| travel - own - right * gap / 2.0);
        }
        Shot { size: Vec2::new(1.15 * width(&self.rig) + gap, self.rig.size.y.max(1.0)), travel }
    }
}

fn sample(model: &Model, playhead: Playhead, pose: &mut Pose) {
    match playhead.clip_of(model) {
        Some(clip) => clip.sample(playhead.time, pose),
        None => *pose = Pose::rest(model.skeleton()),
    }
}

/// A model on its way.
pub(super) struct Arrival {
    pub name: String,
    pub reason: Reason,
    pub task: Task<Rig>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    Chosen,
    /// If it holds only clips, they are borrowed.
    Dropped,
    InGame(Entity),
    /// The open model's file has changed.
    Reloaded,
}

impl Arrival {
    /// Reads it anew even if it is in use, since the file may have changed.
    pub(super) fn of_file(path: PathBuf, reason: Reason) -> Self {
        let name = fields::file_name(&path);
        let task = Task::start(move || Ok(Rig::measure(Model::load(path)?.into(), None)));
        Self { name, reason, task }
    }

    pub(super) fn of_instance(instance: &ModelInstance, reason: Reason) -> Self {
        let model = Arc::clone(instance.model());
        let visible = (reason != Reason::Reloaded).then(|| visible_parts(instance));
        let name = model.name().to_owned();
        Self { name, reason, task: Task::start(move || Ok(Rig::measure(model, visible))) }
    }
}

/// The game's entities whose models have clips or a skin, with their names. Those that play a
/// graph come first.
pub(super) fn cast(game: &Context) -> Vec<(Entity, String)> {
    let is_rigged = |model: &Model| {
        let is_skinned = |binding| matches!(binding, Binding::Skinned { .. });
        !model.clips().is_empty() || model.parts().iter().any(|part| is_skinned(part.binding))
    };
    type Member<'a> = (Entity, &'a ModelInstance, Option<&'a Character>);
    let mut members = game.world.query::<Member<'_>>().without::<&OnSet>();
    let mut members: Vec<_> = members.iter().filter(|it| is_rigged(it.1.model())).collect();
    members.sort_by_key(|(entity, _, character)| (character.is_none(), entity.id()));
    let named = |(entity, instance, _): Member<'_>| {
        (entity, format!("{} (entity {})", instance.model().name(), entity.id()))
    };
    members.into_iter().map(named).collect()
}
