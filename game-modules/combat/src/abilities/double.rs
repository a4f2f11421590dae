//! A shadow: it splits from its owner, crouches, hunts one foe, strikes and burns away.

use super::summon::{self, Errand};
use super::{DoubleSettings, Phase, Summon, Summoner, copies, flight::play};
use crate::heading::{ease, yaw_of};
use crate::{Attack, Aura, Fighter, Foe};
use bunraku::{STEP, prelude::*};
use bunraku_characters::{Character, Controller, Fit, FootIk};

/// The seconds in which it lets go of its owner's pose.
const PARTING: f32 = 0.2;
/// The seconds in which it reaches its speed.
const SPURT: f32 = 0.18;
/// It attacks from this share of the attack's range.
const CLOSING: f32 = 0.85;
/// It burns away up to this many times its height, which a raised sword stays under.
const OVERHEAD: f32 = 1.3;

#[derive(Clone, Copy)]
pub(super) struct Double {
    /// From its owner to where it crouches, in spreads.
    side: Vec3,
    height: f32,
    /// Which of its owner's doubles it is.
    number: usize,
    /// The seconds for which it has hunted and attacked.
    chase: f32,
    has_hit: bool,
}

/// Sorts doubles from one side of their owner to the other, so that their paths do not cross, and
/// gives the way out for each.
pub(super) fn line_up(game: &Context, owner: Entity, all: &mut [Summon]) -> Result<Vec<Vec3>> {
    let body = game.world.get::<&Controller>(owner).map_err(Error::other)?;
    let way = |it: &Summon| (it.point - body.position()).with_y(0.0).normalize_or_zero();
    let across = Vec3::Y.cross(all.iter().map(way).sum::<Vec3>());
    let across = across.normalize_or(body.rotation() * Vec3::X);
    all.sort_by(|a, b| way(a).dot(across).total_cmp(&way(b).dot(across)));
    let places = (0..all.len()).map(|index| index as f32 - (all.len() / 2) as f32);
    Ok(places.map(|place| across * (place + f32::from(place >= 0.0))).collect())
}

pub(super) fn spawn(
    game: &mut Context,
    summon: Summon,
    side: Vec3,
    number: usize,
) -> Result<Entity> {
    let (world, owner) = (&mut game.world, summon.owner);
    let height = world.get::<&Controller>(owner).map_err(Error::other)?.tuning.height;
    let entity = copies::spawn(world, owner);
    copies::lend::<Character>(world, owner, entity);
    copies::lend::<Fit>(world, owner, entity);
    copies::lend::<FootIk>(world, owner, entity);
    let double = Double { side, height, number, chase: 0.0, has_hit: false };
    world.insert(entity, (summon, double)).map_err(Error::other)?;
    Ok(entity)
}

pub(super) fn step_system() -> System {
    summon::system::<Double>("step doubles")
}

impl Errand for Double {
    const LAST: Phase = Phase::Fade;

    fn step(&mut self, game: &mut Context, entity: Entity, summon: &mut Summon) -> Result<()> {
        match summon.phase {
            Phase::Split => self.split(game, entity, summon),
            Phase::Fade => Ok(()),
            _ => self.hunt(game, entity, summon),
        }
    }
}

impl Double {
    /// It has no body of its own until it has slid out, so it shows each move that its owner makes.
    fn split(&self, game: &mut Context, entity: Entity, summon: &mut Summon) -> Result<()> {
        let mut owner = game.world.query_one::<(&Transform, &Controller, &Fighter)>(summon.owner);
        let Ok((place, body, fighter)) = owner.get() else {
            summon.enter(Phase::Fade);
            summon.target = None;
            return Ok(());
        };
        let spread = game.settings.get::<DoubleSettings>().spread;
        let mut spot =
            place.translation + self.side * spread * ease(0.0, 1.0, summon.progress(game));
        let floor = |at: Vec3| game.ground.below(at + Vec3::Y * self.height / 2.0);
        let floors = floor(spot).zip(floor(place.translation));
        spot.y += floors.map_or(0.0, |(own, owners)| own.height - owners.height);
        let place = place.with_translation(spot);

        let own = summon.is_due(game).then(|| self.embody(spot, body, fighter));
        drop(owner);
        *game.world.get::<&mut Transform>(entity).map_err(Error::other)? = place;
        if let Some(own) = own {
            game.world.insert(entity, own).map_err(Error::other)?;
            let mut character = game.world.get::<&mut Character>(entity).map_err(Error::other)?;
            play(&mut character, Some("crouch"), 0.0);
            summon.enter(Phase::Crouch);
        }
        Ok(())
    }

    /// Its own body, and its owner's attack for it. The last attack is the first to be used.
    fn embody(&self, spot: Vec3, owner: &Controller, arms: &Fighter) -> (Controller, Fighter) {
        let mut body = Controller::new(spot);
        body.tuning = owner.tuning;
        body.set_yaw(owner.yaw());
        body.launch(owner.velocity().with_y(0.0));
        let attack = arms.attacks.iter().rev().nth((self.number - 1) % arms.attacks.len().max(1));
        let mut fighter =
            Fighter::new(attack.map(|it| Attack { blow: it.blow.remote(), ..it.clone() }));
        fighter.team = arms.team;
        (body, fighter)
    }

    fn hunt(&mut self, game: &mut Context, entity: Entity, summon: &mut Summon) -> Result<()> {
        let &DoubleSettings { speed, patience, second_choice, .. } = game.settings.get();
        let mut parts =
            game.world.query_one::<(&mut Fighter, &mut Controller, &mut Character)>(entity);
        let (fighter, body, character) = parts.get().map_err(Error::other)?;
        self.has_hit |= fighter.hit().is_some();
        if summon.target.is_none() && !self.has_hit {
            summon.target = another_foe(game, summon, fighter.team, second_choice);
            summon.track(&game.world);
        }
        self.chase += if summon.phase == Phase::Crouch { 0.0 } else { STEP };
        let way = (summon.point - body.position()).with_y(0.0);
        let errand = summon.target.zip(fighter.attacks.first()).filter(|_| self.chase <= patience);
        let errand = errand.map(|(foe, attack)| (foe, attack.range));
        (body.tuning.acceleration, body.tuning.braking) = (speed / SPURT, speed / SPURT);
        body.steer(Vec3::ZERO);
        match (summon.phase, errand) {
            (Phase::Crouch, _) if !summon.is_due(game) => body.face(Some(yaw_of(way))),
            (Phase::Attack, _) if fighter.is_busy() => {}
            (_, None) => {
                summon.enter(Phase::Fade);
                summon.target = None;
            }
            (Phase::Hunt, Some((foe, range))) if way.length() <= CLOSING * range => {
                if body.is_grounded() {
                    let name = fighter.attacks[0].name.clone();
                    fighter.attack_foe(&name, foe)?;
                    summon.enter(Phase::Attack);
                }
            }
            (Phase::Hunt, Some(_)) => body.steer(way.normalize_or_zero() * speed),
            _ => {
                body.face(None);
                play(character, None, 0.12);
                summon.enter(Phase::Hunt);
            }
        }
        if let Ok(mut feet) = game.world.get::<&mut FootIk>(entity) {
            feet.settings.lock = summon.phase == Phase::Hunt;
        }
        Ok(())
    }
}

/// The foe nearest to where its own was, whom no mark is on. It is marked at once.
fn another_foe(game: &Context, summon: &Summon, team: u32, reach: f32) -> Option<Entity> {
    let mut owner = game.world.get::<&mut Summoner>(summon.owner).ok()?;
    let mut foes = game.world.query::<(Entity, &Foe, &Transform)>();
    let open = foes.iter().filter_map(|(entity, foe, place)| {
        let distance = place.translation.distance(summon.point);
        (foe.team != team && distance <= reach && owner.marks().all(|it| it.0 != entity))
            .then_some((distance, entity))
    });
    let (_, foe) = open.min_by(|a, b| a.0.total_cmp(&b.0))?;
    owner.errands.push((summon.ability(), Some(foe)));
    Some(foe)
}

pub(super) fn show_system() -> System {
    System::exclusive("show doubles", |game| {
        let &DoubleSettings { color, rim, .. } = game.settings.get();
        let mut bodies = game.world.view::<&mut ModelInstance>();
        type Shown<'a> = (Entity, &'a Summon, &'a Double, &'a Character, &'a Transform);
        for (entity, summon, double, character, place) in &mut game.world.query::<Shown<'_>>() {
            let (age, progress) = summon.shown(game);
            let mut aura = Aura::shadow();
            (aura.color, aura.rim) = (color, rim);
            if summon.phase == Phase::Fade {
                let top = OVERHEAD * double.height / place.scale.y.abs();
                aura.dissolve(Vec3::ZERO, Vec3::Y * top, progress);
            }
            copies::dress(&game.world, entity, aura);

            let likeness = match summon.phase {
                Phase::Split => 1.0,
                Phase::Crouch if character.is_posed() => 1.0 - ease(0.0, PARTING, age),
                _ => continue,
            };
            if let [Some(own), Some(owner)] = bodies.get_disjoint_mut([entity, summon.owner])
                && std::sync::Arc::ptr_eq(own.model(), owner.model())
            {
                match likeness {
                    1.0 => own.pose_mut().clone_from(owner.pose()),
                    _ => own.pose_mut().blend(owner.pose(), likeness),
                }
            }
        }
        Ok(())
    })
}
