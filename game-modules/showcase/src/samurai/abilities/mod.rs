//! The samurai's three abilities: their keys, and the look and the sound that the stage gives them.

mod crater;
mod framing;
mod look;
mod marks;
mod sounds;
mod sparks;

use super::{hero, moves::Status};
use bunraku::prelude::*;
use bunraku_characters::Character;
use bunraku_combat::{Abilities, Ability, Cue, Phase, Readiness, Summoner};
use bunraku_combat::{DoubleSettings, FlightSettings, JudgementSettings};
use bunraku_ui::GameUi;

/// By the names of their moves.
const ABILITIES: [(&str, Ability); 3] =
    [("shadows", Ability::Shadows), ("judgement", Ability::Judgement), ("flight", Ability::Flight)];

pub(super) fn add(app: &mut App) -> Result<()> {
    app.add_module(Abilities)?.add_settings::<framing::FramingSettings>()?;
    app.add_system(Stage::Gameplay, System::exclusive("obey the abilities' keys", obey))
        .add_system(Stage::Follow, System::exclusive("answer the abilities", answer))
        .add_system(Stage::Follow, System::exclusive("keep up their look", look::keep_up))
        .add_system(Stage::Follow, System::exclusive("settle craters", crater::settle))
        .add_system(Stage::Follow, System::exclusive("ring the marks", marks::ring))
        .add_system(Stage::Follow, System::exclusive("frame the abilities", framing::ease))
        .add_system(Stage::Camera, System::exclusive("smooth the framing", framing::smooth))
        .add_system(Stage::Attach, System::exclusive("show the marks", marks::show));
    Ok(())
}

pub(super) fn equip(game: &mut Context, hero: Entity) -> Result<()> {
    let (sparks, rubble) = (sparks::Sparks::new()?, crater::Rubble::new(game)?);
    game.world.spawn((sparks, rubble, sounds::Sounds::new()?, framing::Framing::default()));
    game.world.insert(hero, Summoner::default().bundle()).map_err(Error::other)
}

/// Of an ability, or of `mark` or `loose`.
pub(super) fn status(game: &Context, name: &str) -> Result<Status> {
    let summoner = game.single::<Summoner>()?;
    let ability = ABILITIES.iter().find(|it| it.0 == name);
    Ok(match ability.map(|it| summoner.readiness(it.1)) {
        Some(Readiness::Ready) => Status::Ready,
        Some(Readiness::Aiming) => Status::Aimed,
        Some(Readiness::Active) => Status::Active,
        None if name == "mark" && marks::candidate(game).is_some() => Status::Aimed,
        None if name == "mark" && summoner.aiming().is_some() => Status::Ready,
        None if name == "loose" && summoner.hanging() > 0 => Status::Aimed,
        _ => Status::Locked,
    })
}

pub(super) fn is_flying(game: &Context) -> bool {
    game.single::<Summoner>().is_ok_and(|it| it.is_flying())
}

/// Linear, and at most 1.
fn color_of(game: &Context, ability: Ability) -> Vec3 {
    match ability {
        Ability::Shadows => game.settings.get::<DoubleSettings>().color,
        Ability::Judgement => game.settings.get::<JudgementSettings>().color,
        _ => game.settings.get::<FlightSettings>().color,
    }
}

fn obey(game: &mut Context) -> Result<()> {
    let mut summoner = game.single_mut::<Summoner>()?;
    for (name, ability) in ABILITIES {
        if game.input.was_pressed(name) {
            summoner.press(ability);
        }
    }
    if game.input.was_pressed("mark") {
        summoner.mark();
    }
    if game.input.was_pressed("loose") {
        summoner.loose();
    }
    Ok(())
}

fn answer(game: &mut Context) -> Result<()> {
    let (cues, hero) = (game.single::<Summoner>()?.cues().to_vec(), hero::find(game)?);
    for cue in cues {
        let gesture = match cue {
            Cue::Began(_, Phase::Split) => Some("summon"),
            Cue::Began(_, Phase::Charge) => Some("judge"),
            Cue::Loosed => Some("loose"),
            _ => None,
        };
        if let Some(gesture) = gesture {
            game.world.get::<&mut Character>(hero).map_err(Error::other)?.trigger(gesture)?;
        }
        toast(game, cue);
        sounds::play(game, hero, cue)?;
        look::dress(game, hero, cue)?;
    }
    Ok(())
}

fn toast(game: &Context, cue: Cue) {
    game.ui().toast(match cue {
        Cue::Refused(_) if is_flying(game) => "Land first",
        Cue::Refused(Ability::Shadows) => "Your shadows are still out",
        Cue::Refused(_) => "The seal is still open",
        _ => return,
    });
}
