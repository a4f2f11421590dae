//! One animator for players and NPCs: four small state machines, resolved by rank onto a graph.
//!
//! A model's [`Repertoire`] is probed once. Each character has a [`Director`], which the game tells
//! what is happening, and which steers that character's [`Animator`].

mod act;
mod machines;
mod repertoire;
mod resolve;

pub use act::{Act, Cue, EmoteId, Posture, Ride, Weapon};
pub use repertoire::{Repertoire, RepertoireBuilder};

use crate::graph::{Animator, GraphError};
use machines::{Activity, Combat, Locomotion, Mount};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::sync::Arc;

const SNAPSHOT_VERSION: u32 = 1;

/// Decides what one character plays.
///
/// A request for a brief act returns whether it was taken. It is refused if the model has no clip
/// for it or something of a higher rank is going on, and it is never put off until later.
#[derive(Clone, Debug)]
pub struct Director {
    repertoire: Arc<Repertoire>,
    state: State,
    cues: SmallVec<[Cue; 4]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct State {
    is_dead: bool,
    is_stealthy: bool,
    mount: Mount,
    combat: Combat,
    activity: Activity,
    locomotion: Locomotion,
    showing: resolve::Showing,
    /// A brief act that was asked for since the last step, and so starts afresh.
    requested: Option<Act>,
}

/// All of a [`Director`] but its repertoire, to keep beside its animator's snapshot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DirectorSnapshot {
    version: u32,
    state: State,
}

impl Director {
    /// A character that stands.
    pub fn new(repertoire: Arc<Repertoire>) -> Self {
        Self { repertoire, state: State::default(), cues: SmallVec::new() }
    }

    /// A new animator for it to steer.
    pub fn animator(&self, seed: u64) -> Animator {
        Animator::new(Arc::clone(self.repertoire.graph()), seed)
    }

    /// What its model can do.
    pub fn repertoire(&self) -> &Arc<Repertoire> {
        &self.repertoire
    }

    /// Carries on with another repertoire for the same rig, as [`Animator::retune`] does with a
    /// graph. An emote ends.
    pub fn retune(&mut self, repertoire: Arc<Repertoire>) {
        self.repertoire = repertoire;
        self.stop_emote();
    }

    /// The act that won the last step, or the last that the model had a clip for.
    pub fn act(&self) -> Act {
        self.state.showing.act
    }

    /// The cues of the last step.
    pub fn cues(&self) -> &[Cue] {
        &self.cues
    }

    /// How it is carried, if it is mounted.
    pub fn ride(&self) -> Option<Ride> {
        self.state.mount.ride
    }

    /// Mounts, changes the way of riding, or dismounts.
    pub fn set_ride(&mut self, ride: Option<Ride>) {
        self.state.mount.ride = ride;
    }

    /// Dies, which outranks everything, or comes back to life.
    pub fn set_dead(&mut self, is_dead: bool) {
        self.state.is_dead = is_dead;
    }

    /// Begins or ends a stun.
    pub fn set_stunned(&mut self, is_stunned: bool) {
        self.state.combat.is_stunned = is_stunned;
    }

    /// Begins or breaks off a spell.
    pub fn set_channelling(&mut self, is_channelling: bool) {
        self.state.combat.is_channelling = is_channelling;
    }

    /// Begins or ends a charge.
    pub fn set_charging(&mut self, is_charging: bool) {
        self.state.combat.is_charging = is_charging;
    }

    /// Says whether it stands ready to fight.
    pub fn set_in_combat(&mut self, is_in_combat: bool) {
        self.state.combat.is_engaged = is_in_combat;
    }

    /// Says whether it is in deep water.
    pub fn set_swimming(&mut self, is_swimming: bool) {
        self.state.locomotion.is_swimming = is_swimming;
    }

    /// Swaps the idle, the walk and the run for their stealthy variants, as crouching does.
    /// No machine changes state.
    pub fn set_stealthy(&mut self, is_stealthy: bool) {
        self.state.is_stealthy = is_stealthy;
    }

    /// Gets down into a posture, once it has stopped, or up again. Setting off or fighting also
    /// ends it.
    pub fn set_posture(&mut self, posture: Option<Posture>) {
        let has_clip = |posture: &Posture| self.repertoire.slot(Act::Rest(*posture)).is_some();
        self.state.activity.wanted = posture.filter(has_clip);
    }

    /// Flinches.
    pub fn hit(&mut self) -> bool {
        self.request(Act::Hit)
    }

    /// Releases a spell, which ends the channelling of it.
    pub fn cast(&mut self) -> bool {
        self.set_channelling(false);
        self.request(Act::Cast)
    }

    /// Attacks, with the next of that weapon's clips.
    pub fn attack(&mut self, weapon: Weapon) -> bool {
        self.request(Act::Attack(weapon))
    }

    /// Plays the emote of this name.
    pub fn emote(&mut self, name: &str) -> bool {
        self.repertoire.emote(name).is_some_and(|emote| self.request(Act::Emote(emote)))
    }

    /// Ends an emote, as one that loops needs.
    pub fn stop_emote(&mut self) {
        self.state.activity.action.take_if(|act| matches!(act, Act::Emote(_)));
    }

    /// Picks something up.
    pub fn loot(&mut self) -> bool {
        self.request(Act::Loot)
    }

    /// Copies its state.
    pub fn snapshot(&self) -> DirectorSnapshot {
        DirectorSnapshot { version: SNAPSHOT_VERSION, state: self.state }
    }

    /// Continues from a snapshot, bit for bit if its animator is restored too.
    ///
    /// # Errors
    /// If the snapshot is of an unknown version.
    pub fn restore(&mut self, snapshot: &DirectorSnapshot) -> Result<(), GraphError> {
        if snapshot.version != SNAPSHOT_VERSION {
            let repair = "restore it where it was taken, or start afresh";
            return Err(GraphError::new("snapshot", "it is of another version", repair));
        }
        self.state = snapshot.state;
        self.cues.clear();
        Ok(())
    }

    fn request(&mut self, act: Act) -> bool {
        let state = &mut self.state;
        let is_free = !state.is_dead && state.mount.ride.is_none();
        let is_taken = is_free
            && self.repertoire.slot(act).is_some()
            && match act {
                Act::Emote(_) | Act::Loot => {
                    let is_busy = state.locomotion.is_under_way();
                    !is_busy && state.combat.answer(false).is_none() && state.activity.begin(act)
                }
                _ => state.combat.begin(act),
            };
        if is_taken {
            state.requested = Some(act);
        }
        is_taken
    }
}
