//! Each frame: brings the sounds under way in line with the world, and gives the loudest a voice.

use crate::listener::Ears;
use crate::mixer::Origin;
use crate::output::Outputs;
use crate::playing::{Holder, Playing};
use crate::settings::MOST_VOICES;
use crate::speaker::State;
use crate::{AudioSettings, Group, Listener, Mixer, Speaker};
use bunraku::prelude::*;
use std::{cmp::Reverse, collections::BTreeMap};

#[derive(Default)]
struct Mixing {
    /// By a number that grows with each start.
    sounds: BTreeMap<u64, Playing>,
    last_number: u64,
    claims: Vec<(Reverse<(bool, u32)>, u64)>,
    outputs: Outputs,
}

pub(crate) fn system() -> System {
    let mut mixing = Mixing::default();
    let mix = move |game: &Context| {
        let Ok(mut mixer) = game.single_mut::<Mixer>() else { return };
        let seconds = game.clocks.delta();
        if mixing.outputs.update(game.has_window(), mixer.capture.as_mut(), seconds) {
            mixing.sounds.values_mut().for_each(Playing::silence);
        }
        mixing.sounds.retain(|_, sound| sound.advance(seconds));
        mixing.follow_holders(game);
        mixing.start_speakers(game, &mut mixer);
        mixing.start_requests(game, &mut mixer);
        mixing.change_music(&mut mixer);
        mixer.voices = mixing.give_voices(game, mixer.capture.is_some());
    };
    let system = System::new("mix sound", mix).writes::<Mixer>().writes::<Speaker>();
    system.reads::<GlobalTransform>().reads::<Camera>().reads::<Listener>()
}

impl Mixing {
    fn start(&mut self, sound: Playing) -> u64 {
        self.last_number += 1;
        self.sounds.insert(self.last_number, sound);
        self.last_number
    }

    fn follow_holders(&mut self, game: &Context) {
        let (speakers, places) =
            (game.world.view::<&Speaker>(), game.world.view::<&GlobalTransform>());
        self.sounds.retain(|&number, sound| {
            let (Holder::Speaker(entity) | Holder::Follows(entity)) = sound.holder else {
                return true;
            };
            sound.position = places.get(entity).map(GlobalTransform::position).or(sound.position);
            if sound.holder == Holder::Follows(entity) {
                return true;
            }
            let held = speakers.get(entity);
            if let Some(speaker) = held.filter(|it| it.state == State::Started { number, entity }) {
                sound.speaker.clone_from(speaker);
            } else if sound.speaker.is_looping || held.is_some_and(|it| it.state == State::Stopped)
            {
                sound.silence();
                return false;
            } else {
                sound.holder = Holder::Follows(entity);
            }
            true
        });
    }

    fn start_speakers(&mut self, game: &Context, mixer: &mut Mixer) {
        type Placed<'a> = (Entity, &'a mut Speaker, Option<&'a GlobalTransform>);
        for (entity, speaker, place) in &mut game.world.query::<Placed<'_>>() {
            match speaker.state {
                State::Finished | State::Stopped => continue,
                State::Started { number, entity: holder } if holder == entity => {
                    if self.sounds.contains_key(&number) {
                        continue;
                    }
                    // A loop that was taken off its entity and put back starts again.
                    if !speaker.is_looping || speaker.sound.duration().is_none() {
                        speaker.state = State::Finished;
                        continue;
                    }
                }
                State::Waiting | State::Started { .. } => {}
            }
            let mut sound =
                Playing::new(speaker.clone(), Holder::Speaker(entity), &mut mixer.random);
            sound.position = place.map(GlobalTransform::position);
            speaker.state = State::Started { number: self.start(sound), entity };
        }
    }

    fn start_requests(&mut self, game: &Context, mixer: &mut Mixer) {
        let places = game.world.view::<&GlobalTransform>();
        for (speaker, origin) in mixer.requests.drain(..) {
            let (holder, position) = match origin {
                Origin::Everywhere => (Holder::Nothing, None),
                Origin::Point(point) => (Holder::Nothing, Some(point.as_dvec3())),
                Origin::Entity(entity) if !game.world.contains(entity) => continue,
                Origin::Entity(entity) => {
                    (Holder::Follows(entity), places.get(entity).map(GlobalTransform::position))
                }
            };
            let mut sound = Playing::new(speaker, holder, &mut mixer.random);
            sound.position = position;
            self.start(sound);
        }
    }

    fn change_music(&mut self, mixer: &mut Mixer) {
        let is_ready = mixer.capture.is_some() || mixer.music().is_none_or(|it| !it.is_loading());
        let Some(seconds) = mixer.crossfade.take_if(|_| is_ready) else { return };
        let (pace, mut wanted) = (1.0 / seconds.max(1e-3), mixer.music.as_ref());
        // A piece that is asked for again while it fades out comes back from where it is.
        for piece in self.sounds.values_mut().filter(|sound| sound.holder == Holder::Music) {
            let is_wanted = wanted.take_if(|it| **it == piece.speaker.sound).is_some();
            piece.fade.1 = if is_wanted { pace } else { -pace };
            if seconds == 0.0 {
                piece.fade.0 = f32::from(is_wanted);
            }
        }
        if let Some(sound) = wanted {
            let speaker = Speaker::looping(sound).in_group(Group::Music);
            let mut piece = Playing::new(speaker, Holder::Music, &mut mixer.random);
            piece.fade = (f32::from(seconds == 0.0), pace);
            self.start(piece);
        }
    }

    fn give_voices(&mut self, game: &Context, waits: bool) -> usize {
        let (ears, settings) = (Ears::find(game), game.settings.get::<AudioSettings>());
        let is_paused = game.clocks.is_paused() || game.clocks.scale() == 0.0;
        self.claims.clear();
        for (number, sound) in &mut self.sounds {
            sound.listen(&ears, settings, is_paused, waits);
            match sound.claim() {
                Some(claim) => self.claims.push((Reverse(claim), *number)),
                None => sound.silence(),
            }
        }
        self.claims.sort_unstable();
        let count = self.claims.len().min(settings.voices.min(MOST_VOICES) as usize);
        for (rank, (_, number)) in self.claims.iter().enumerate() {
            let Some(sound) = self.sounds.get_mut(number) else { continue };
            match self.outputs.current() {
                Some(output) if rank < count => sound.sound_through(output),
                _ => sound.silence(),
            }
        }
        count
    }
}
