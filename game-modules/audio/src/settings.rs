//! Volume groups and their settings.

use bunraku::prelude::*;

pub(crate) const MOST_VOICES: u32 = 256;

/// Which volume setting a sound follows, and whether it stops with the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Group {
    /// What happens in the world.
    #[default]
    Effects,
    /// Wind, water and crowds.
    Ambience,
    /// Spoken lines.
    Speech,
    /// It plays on while the game is paused.
    Music,
    /// Menus. It plays on while the game is paused.
    Interface,
}

impl Group {
    pub(crate) fn is_in_game(self) -> bool {
        !matches!(self, Self::Music | Self::Interface)
    }
}

/// The settings `audio.*`. A volume multiplies the amplitude, from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AudioSettings {
    /// The volume of everything.
    pub master: f32,
    /// The volume of [`Group::Effects`].
    pub effects: f32,
    /// The volume of [`Group::Ambience`].
    pub ambience: f32,
    /// The volume of [`Group::Speech`].
    pub speech: f32,
    /// The volume of [`Group::Music`].
    pub music: f32,
    /// The volume of [`Group::Interface`].
    pub interface: f32,
    /// The most sounds that are heard at once. The others keep time in silence.
    pub voices: u32,
}

impl Default for AudioSettings {
    fn default() -> Self {
        Self {
            master: 1.0,
            effects: 1.0,
            ambience: 1.0,
            speech: 1.0,
            music: 1.0,
            interface: 1.0,
            voices: 48,
        }
    }
}

impl AudioSettings {
    pub(crate) fn volume_of(&self, group: Group) -> f32 {
        self.master
            * match group {
                Group::Effects => self.effects,
                Group::Ambience => self.ambience,
                Group::Speech => self.speech,
                Group::Music => self.music,
                Group::Interface => self.interface,
            }
    }
}

impl Section for AudioSettings {
    const NAME: &str = "audio";
    const KEPT: bool = true;

    fn fields(&mut self) -> Vec<Field<'_>> {
        let volume = |name, value, about| Field::number(name, value, 0.0..=1.0).about(about);
        vec![
            volume("master", &mut self.master, "The volume of everything"),
            volume("effects", &mut self.effects, "The volume of what happens in the world"),
            volume("ambience", &mut self.ambience, "The volume of wind, water and crowds"),
            volume("speech", &mut self.speech, "The volume of spoken lines"),
            volume("music", &mut self.music, "The volume of music"),
            volume("interface", &mut self.interface, "The volume of menus"),
            Field::integer("voices", &mut self.voices, 1..=MOST_VOICES)
                .about("The most sounds that are heard at once"),
        ]
    }
}
