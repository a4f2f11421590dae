//! The settings `cast.*`, which are read as the scene starts.

use super::blame;
use bunraku::prelude::*;

/// The samurai's clips that a file may supply.
pub(super) const CLIPS: [&str; 14] = [
    "idle",
    "walk",
    "run",
    "kick",
    "slash",
    "slide_cut",
    "leap",
    "hop",
    "hover",
    "glide",
    "crouch",
    "summon",
    "judge",
    "loose",
];

/// The choice that keeps one of them.
pub(super) const BUILT_IN: &str = "built-in";

#[derive(Default)]
pub(super) struct CastSettings {
    pub(super) model: String,
    pub(super) foe_model: String,
    pub(super) clips: String,
    /// One for each of [`CLIPS`].
    pub(super) choices: [String; CLIPS.len()],
}

impl CastSettings {
    pub(super) fn check(&self) -> Result<()> {
        match CLIPS
            .iter()
            .zip(&self.choices)
            .find(|it| self.clips.is_empty() && !["", BUILT_IN].contains(&it.1.as_str()))
        {
            Some((key, _)) => Err(blame(key, &"it names a clip of no file; set cast.clips too")),
            None => Ok(()),
        }
    }
}

impl Section for CastSettings {
    const NAME: &str = "cast";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = vec![
            Field::text("model", &mut self.model).about("A humanoid's file, to play the samurai"),
            Field::text("foe_model", &mut self.foe_model).about("The same for the foes"),
            Field::text("clips", &mut self.clips).about("A file of humanoid clips for the samurai"),
        ];
        fields.extend(CLIPS.into_iter().zip(&mut self.choices).map(|(name, choice)| {
            Field::text(name, choice).about("A clip of that file, or `built-in`")
        }));
        fields.into_iter().map(Field::at_start).collect()
    }
}
