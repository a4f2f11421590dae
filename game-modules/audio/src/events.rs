//! Plays sounds at the moments of a character's animation.

use crate::mixer::Origin;
use crate::{Mixer, Speaker};
use bunraku::anim::controller::Controller;
use bunraku::anim::director::{Cue, Director};
use bunraku::anim::graph::Clock;
use bunraku::{Random, prelude::*};
use bunraku_characters::{Character, Ragdoll};

/// Something that a character does. A `&str` converts to [`Self::Event`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moment {
    /// Its animation graph crosses the event of this name, in a state that is not fading out.
    Event(String),
    /// Its `Director` puts a foot down.
    Footstep,
    /// Its `Director` jumps; or with none, its `Controller`.
    Jump,
    /// Its `Director` lands; or with none, its `Controller`.
    Land,
    /// Its `Director` begins to swim.
    EnterWater,
    /// Its `Director` stops swimming.
    LeaveWater,
}

impl From<&str> for Moment {
    fn from(name: &str) -> Self {
        Self::Event(name.to_owned())
    }
}

#[derive(Clone, Debug)]
struct Row {
    moment: Moment,
    takes: Vec<Speaker>,
    last_take: Option<usize>,
}

/// A table of the sounds that an entity's animation makes. They follow the entity.
#[derive(Clone, Debug, Default)]
pub struct EventSounds(Vec<Row>);

impl EventSounds {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// Plays a sound once at each such moment. Of several for one moment, one is picked at random,
    /// and never the same twice in a row.
    #[must_use]
    pub fn on(mut self, moment: impl Into<Moment>, speaker: Speaker) -> Self {
        let moment = moment.into();
        match self.0.iter_mut().find(|row| row.moment == moment) {
            Some(row) => row.takes.push(speaker),
            None => self.0.push(Row { moment, takes: vec![speaker], last_take: None }),
        }
        self
    }
}

impl Row {
    fn pick(&mut self, random: &mut Random) -> Speaker {
        let count = self.takes.len();
        let take = match self.last_take {
            Some(last) => (last + 1 + random.below(count - 1)) % count,
            None => random.below(count),
        };
        self.last_take = Some(take);
        self.takes[take].clone()
    }
}

type Actor<'a> = (Option<&'a Character>, Option<&'a Director>, Option<&'a Controller>);

impl Moment {
    fn has_come(&self, (character, director, controller): Actor<'_>) -> bool {
        let is_cued = |cue| director.is_some_and(|it| it.cues().contains(&cue));
        let controller = controller.filter(|_| director.is_none());
        match self {
            Self::Event(name) => {
                character.is_some_and(|it| it.events().any(|it| it.name == name && !it.outgoing))
            }
            Self::Footstep => {
                director.is_some_and(|it| it.cues().iter().any(|it| matches!(it, Cue::Footstep(_))))
            }
            Self::Jump => is_cued(Cue::Jump) || controller.is_some_and(Controller::jumped),
            Self::Land => is_cued(Cue::Land) || controller.is_some_and(|it| it.landed().is_some()),
            Self::EnterWater => is_cued(Cue::EnterWater),
            Self::LeaveWater => is_cued(Cue::LeaveWater),
        }
    }
}

/// Runs as often as the graphs of one clock advance, and so sees each of their events once.
pub(crate) fn system(clock: Clock) -> System {
    type Heard<'a> =
        (Entity, &'a mut EventSounds, Actor<'a>, Option<&'a Ragdoll>, Option<&'a Parent>);
    let listen = move |game: &Context| {
        let Ok(mut mixer) = game.single_mut::<Mixer>() else { return };
        for (entity, table, actor, ragdoll, parent) in &mut game.world.query::<Heard<'_>>() {
            if actor.0.map_or(Clock::Game, |it| it.animator().graph().clock()) != clock {
                continue;
            }
            // A controller that is not stepped keeps telling of its last step.
            let actor =
                (actor.0, actor.1, actor.2.filter(|_| ragdoll.is_none() && parent.is_none()));
            for row in table.0.iter_mut().filter(|row| row.moment.has_come(actor)) {
                let speaker = row.pick(&mut mixer.random);
                mixer.request(speaker, Origin::Entity(entity));
            }
        }
    };
    let name = match clock {
        Clock::Real => "sound events on the real clock",
        _ => "sound events",
    };
    let system = System::new(name, listen).writes::<Mixer>().writes::<EventSounds>();
    system
        .reads::<Character>()
        .reads::<Director>()
        .reads::<Controller>()
        .reads::<Ragdoll>()
        .reads::<Parent>()
}
