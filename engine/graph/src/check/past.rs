//! An earlier access, and how far barriers have ordered it.

use bunraku_gpu::Scope;
use bunraku_gpu::trace::Dependency;
use bunraku_gpu::vk::{AccessFlags2 as Access, PipelineStageFlags2 as Stages};

use super::Fault;
use super::place::Place;

pub(super) struct Past {
    pass: &'static str,
    place: Place,
    stages: Stages,
    /// The kinds of write; none for a read or a transition.
    written: Access,
    is_write: bool,
    /// The stages of later commands that wait for it.
    precedes: Stages,
    /// A write is first made available, and then visible to some scopes.
    is_available: bool,
    visible_to: Vec<Scope>,
    /// Places written since. Accesses there are checked against those writes.
    buried_under: Vec<Place>,
}

const WRITES: [Access; 4] = [
    Access::SHADER_STORAGE_WRITE,
    Access::COLOR_ATTACHMENT_WRITE,
    Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
    Access::TRANSFER_WRITE,
];

fn writes_of(access: Access) -> Access {
    WRITES.into_iter().fold(Access::NONE, |all, write| all | (access & write))
}

/// Spells out the flags that stand for many.
fn expand(mut scope: Scope) -> Scope {
    let all_writes = writes_of(!Access::NONE);
    if scope.stages.contains(Stages::ALL_COMMANDS) {
        scope.stages |= !Stages::HOST;
    }
    if scope.access.contains(Access::MEMORY_WRITE) {
        scope.access |= all_writes;
    }
    if scope.access.contains(Access::MEMORY_READ) {
        scope.access |= !all_writes;
    }
    scope
}

impl Past {
    pub(super) fn access(pass: &'static str, place: Place, scope: Scope) -> Self {
        let written = writes_of(scope.access);
        Self {
            pass,
            place,
            stages: scope.stages,
            written,
            is_write: !written.is_empty(),
            precedes: Stages::NONE,
            is_available: false,
            visible_to: Vec::new(),
            buried_under: Vec::new(),
        }
    }

    /// A transition is a write in no single stage, which its own barrier shows to `dst`.
    pub(super) fn transition(place: Place, dst: Scope) -> Self {
        let (dst, anywhere) = (expand(dst), Scope::new(Stages::ALL_COMMANDS, Access::NONE));
        let blank = Self::access("a layout transition", place, anywhere);
        Self {
            is_write: true,
            is_available: true,
            precedes: dst.stages,
            visible_to: vec![dst],
            ..blank
        }
    }

    pub(super) fn is_write(&self) -> bool {
        self.is_write
    }

    /// Semaphores, not barriers, order what follows the host's reads and presentation.
    pub(super) fn is_on_device(&self) -> bool {
        !(self.stages & !Stages::HOST).is_empty()
    }

    fn touches(&self, place: &Place) -> bool {
        self.place.overlaps(place) && !self.buried_under.iter().any(|newer| newer.contains(place))
    }

    fn fault(&self) -> Fault {
        let name = self.place.target.name.to_string();
        if self.is_write {
            Fault::AfterWrite(self.pass, name)
        } else {
            Fault::AfterRead(self.pass, name)
        }
    }

    fn is_visible_to(&self, scope: Scope) -> bool {
        self.visible_to
            .iter()
            .any(|seen| seen.stages.contains(scope.stages) && seen.access.contains(scope.access))
    }

    pub(super) fn races_with(&self, place: &Place, scope: Scope) -> Option<Fault> {
        let is_safe = match self.is_write {
            true => self.is_visible_to(scope),
            false => writes_of(scope.access).is_empty() || self.precedes.contains(scope.stages),
        };
        (!is_safe && self.touches(place)).then(|| self.fault())
    }

    pub(super) fn races_with_transition(
        &self,
        place: &Place,
        barrier: &Dependency,
    ) -> Option<Fault> {
        let is_flushed = !self.is_write || self.is_available || self.is_flushed_by(barrier);
        (self.touches(place) && !(self.is_awaited_by(barrier) && is_flushed)).then(|| self.fault())
    }

    /// Directly, or through a chain of barriers.
    fn is_awaited_by(&self, barrier: &Dependency) -> bool {
        let src = expand(barrier.src).stages;
        src.contains(self.stages) || src.intersects(self.precedes)
    }

    fn is_reached_by(&self, barrier: &Dependency) -> bool {
        barrier.image.as_ref().is_none_or(|(image, part, ..)| self.place.is_under(image, part))
    }

    fn is_flushed_by(&self, barrier: &Dependency) -> bool {
        let src = expand(barrier.src);
        self.is_reached_by(barrier)
            && src.stages.contains(self.stages)
            && src.access.contains(self.written)
    }

    pub(super) fn apply(&mut self, batch: &[Dependency]) {
        let (mut precedes, mut is_available) = (self.precedes, self.is_available);
        for barrier in batch {
            if self.is_awaited_by(barrier) {
                let (dst, flushes) = (expand(barrier.dst), self.is_flushed_by(barrier));
                precedes |= dst.stages;
                is_available |= flushes;
                let shows =
                    self.is_write && (self.is_available || flushes) && self.is_reached_by(barrier);
                if shows && !self.is_visible_to(dst) {
                    self.visible_to.push(dst);
                }
            }
        }
        (self.precedes, self.is_available) = (precedes, is_available);
    }

    /// Whether no later command can race with it. The host's reads follow their frame's end.
    pub(super) fn is_settled(&self) -> bool {
        let everything = expand(Scope::ALL);
        if self.is_write {
            self.is_visible_to(everything)
        } else {
            self.precedes.contains(everything.stages)
        }
    }

    /// Notes a later write, and returns whether this access still matters.
    pub(super) fn outlives(&mut self, write: &Self) -> bool {
        if self.touches(&write.place) {
            self.buried_under.push(write.place.clone());
        }
        !write.place.contains(&self.place)
    }
}
