//! A fighter's step: it begins a move, is carried by it, and hits.

use super::{Action, Fighter, Flight, Order, PATIENCE, Warp};
use crate::{Corpse, Foe};
use bunraku::anim::graph::Animator;
use bunraku::ecs::{Without, World};
use bunraku::prelude::*;
use bunraku_characters::{Character, Controller};

type Parts<'a> = (&'a mut Fighter, &'a mut Controller, &'a mut Character);

fn place_of(world: &World, foe: Entity) -> Option<Vec3> {
    world.query_one::<&Transform>(foe).with::<&Foe>().get().ok().map(|it| it.translation)
}

pub(crate) fn begin_system() -> System {
    System::exclusive("begin moves", |game| {
        let mut unfit = game.world.query::<Entity>().with::<&Fighter>().without::<&Corpse>();
        if let Some(entity) = unfit.iter().find(|it| !game.world.satisfies::<Parts<'_>>(*it)) {
            return Err(Error::other(format!(
                "{entity:?} cannot fight; give it a `Controller` and a `Character`"
            )));
        }
        let mut fighters = game.world.query::<Without<Parts<'_>, &Corpse>>();
        fighters.iter().try_for_each(|parts| begin(game, parts))
    })
}

fn begin(game: &Context, (fighter, body, character): Parts<'_>) -> Result<()> {
    let Some((order, waited)) = fighter.order.take() else { return Ok(()) };
    if fighter.is_busy() || !body.is_grounded() {
        fighter.order = (waited < PATIENCE).then_some((order, waited + 1));
        return Ok(());
    }
    match order {
        Order::Attack(index, chosen) => {
            let Some(attack) = fighter.attacks.get(index) else { return Ok(()) };
            attack.check()?;
            character.trigger(&attack.name)?;
            let target = chosen.or(fighter.targets.get(index).copied().flatten());
            let target = target.and_then(|foe| Some((foe, place_of(&game.world, foe)?)));
            fighter.action = Some(Action::Attack(Warp::new(attack.clone(), body, target)));
        }
        Order::Jump if body.velocity().length() >= fighter.leap.least_speed => {
            fighter.action = Some(Action::Leap(Flight::new(&fighter.leap, body, &*game.ground)?));
            character.trigger(&fighter.leap.name).ok();
        }
        Order::Jump => {
            body.jump();
            character.trigger("hop").ok();
        }
    }
    Ok(())
}

/// The seconds that the state of this name has played of its clip, and the clip's length, if a
/// layer is in it.
fn played(animator: &Animator, model: &Model, name: &str) -> Option<(f32, f32)> {
    let graph = animator.graph();
    let layer =
        (0..graph.layer_count()).find(|it| graph.state_name(animator.state(*it)) == name)?;
    let clip = animator.clip(layer)?;
    let length = model.clips().iter().find(|it| it.name() == clip)?.duration();
    Some((animator.cycles_played(layer) * length, length))
}

pub(crate) fn carry_system() -> System {
    System::exclusive("carry fighters", |game| {
        let mut fighters = game.world.query::<Without<(Parts<'_>, &ModelInstance), &Corpse>>();
        for ((fighter, body, character), instance) in &mut fighters {
            let Some(action) = &mut fighter.action else { continue };
            let (animator, own) = (character.animator(), character.animator().root_motion());
            match action {
                Action::Attack(warp) => {
                    // The graph has left the state, or never let it in.
                    let Some((time, length)) =
                        played(animator, instance.model(), &warp.attack.name)
                    else {
                        fighter.action = None;
                        continue;
                    };
                    if warp.attack.hit_at > length {
                        return Err(Error::other(format!(
                            "the attack {:?} hits after its clip has ended; set hit_at under {length}",
                            warp.attack.name
                        )));
                    }
                    warp.play_to(if time < length {
                        time
                    } else {
                        time.max(warp.attack.recovered_at)
                    });
                    warp.follow(warp.target.and_then(|foe| place_of(&game.world, foe)));
                    let (place, yaw) = warp.place();
                    body.set_yaw(yaw - own.turn());
                    body.displace((place - body.position()).with_y(0.0));
                }
                Action::Leap(flight) => flight.fly(body),
            }
            // The move is all of the motion: not the stick, the momentum or the clip's own travel.
            body.displace(-own.travel_facing(body.yaw()));
            body.steer(Vec3::ZERO);
            body.face(None);
            body.launch(Vec3::Y * body.velocity().y.min(0.0));
        }
        Ok(())
    })
}

pub(crate) fn strike_system() -> System {
    let mut blows = Vec::new();
    System::exclusive("land blows", move |game| {
        type Striker<'a> = (Entity, &'a mut Fighter, &'a mut Controller, Option<&'a Corpse>);
        for (entity, fighter, body, corpse) in game.world.query_mut::<Striker<'_>>() {
            fighter.hit = None;
            fighter.action.take_if(|action| match action {
                _ if corpse.is_some() => true,
                Action::Attack(warp) => {
                    let victim = warp.take_victim(body.position());
                    blows.extend(victim.map(|it| (entity, it, warp.attack.blow, warp.direction())));
                    warp.has_reached(warp.attack.recovered_at)
                }
                Action::Leap(flight) => flight.is_over().then(|| flight.land(body)).is_some(),
            });
        }
        for (entity, victim, blow, direction) in blows.drain(..) {
            let hit = blow.land(game, victim, direction)?;
            game.world.get::<&mut Fighter>(entity).map_err(Error::other)?.hit = hit;
        }
        Ok(())
    })
}
