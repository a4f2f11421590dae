//! Who is promoted, and who goes back.

use super::{Focus, Promoted, PromotionSettings, stand_in};
use crate::{Crowd, MemberId};
use bunraku::{STEP, ecs::World, prelude::*};

/// A promoted member counts as this much of its distance, so that none flickers at the edge.
const FAVOUR: f32 = 0.8;
/// This spreads the cost of spawning after a cut.
const MOST_IN_A_STEP: usize = 8;

struct Candidate {
    /// Its distance from a focus, as a share of that one's radius. Below 0 if the game keeps it.
    rank: f32,
    crowd: Entity,
    member: MemberId,
    is_promoted: bool,
}

/// It runs before the step moves anything, so a new character sweeps on from where its member was.
pub(super) fn promote(game: &mut Context) -> Result<()> {
    let PromotionSettings { budget, fade } = *game.settings.get::<PromotionSettings>();
    demote(&mut game.world);

    let chosen = choose(&game.world, budget as usize);
    let find = |key| chosen.binary_search_by_key(&key, |it| (it.crowd, it.member));
    let (mut room, rate) = (budget as usize, (STEP / fade).min(1.0));
    for promoted in game.world.query_mut::<&mut Promoted>() {
        let is_wanted = find((promoted.crowd(), promoted.member())).is_ok();
        promoted.fade_by(if is_wanted { rate } else { -rate });
        room = room.saturating_sub(1);
    }

    let mut new: Vec<_> = chosen.iter().filter(|it| !it.is_promoted).collect();
    new.sort_by(|a, b| a.rank.total_cmp(&b.rank));
    new.iter()
        .take(room.min(MOST_IN_A_STEP))
        .try_for_each(|it| stand_in::spawn(game, it.crowd, it.member))
}

/// Despawns the characters that have faded out or lost their member, and shows the members that
/// have no character any more.
fn demote(world: &mut World) {
    let mut done = Vec::new();
    for (entity, promoted) in &mut world.query::<(Entity, &Promoted)>() {
        let has_member = world.get::<&Crowd>(promoted.crowd()).is_ok_and(|crowd| {
            crowd.contains(promoted.member()) && crowd.character(promoted.member()) == Some(entity)
        });
        if !has_member || promoted.has_faded_out() {
            done.push(entity);
        }
    }
    done.into_iter().for_each(|entity| _ = world.despawn(entity));
    for Crowd { members, promotion, .. } in &mut world.query::<&mut Crowd>() {
        promotion.characters.retain(|id, entity| {
            let remains = world.satisfies::<&Promoted>(*entity);
            if let Some(slot) = members.find(*id).filter(|_| !remains) {
                members.set_promoted(slot, false);
            }
            remains
        });
    }
}

/// The members that deserve a character, by crowd and id.
fn choose(world: &World, budget: usize) -> Vec<Candidate> {
    let (mut all, mut found) = (Vec::new(), Vec::new());
    for promoted in world.query::<&Promoted>().iter().filter(|promoted| promoted.is_kept()) {
        let (crowd, member) = (promoted.crowd(), promoted.member());
        all.push(Candidate { rank: -1.0, crowd, member, is_promoted: true });
    }
    let mut crowds = world.query::<(Entity, &Crowd)>();
    for (entity, crowd) in
        crowds.iter().filter(|(_, it)| it.promotion.outfit.is_some() && budget > 0)
    {
        for (focus, place) in &mut world.query::<(&Focus, &Transform)>() {
            crowd.gather_near(place.translation, focus.radius / FAVOUR, &mut found);
            let candidates = found.drain(..).map(|it| {
                let is_promoted = crowd.character(it.member).is_some();
                let rank = it.distance / focus.radius * if is_promoted { FAVOUR } else { 1.0 };
                Candidate { rank, crowd: entity, member: it.member, is_promoted }
            });
            all.extend(candidates.filter(|it| it.rank <= 1.0));
        }
    }
    let key = |it: &Candidate| (it.crowd, it.member);
    all.sort_unstable_by(|a, b| key(a).cmp(&key(b)).then(a.rank.total_cmp(&b.rank)));
    all.dedup_by_key(|it| key(it));
    all.sort_by(|a, b| a.rank.total_cmp(&b.rank));
    all.truncate(budget.max(all.partition_point(|it| it.rank < 0.0)));
    all.sort_unstable_by_key(key);
    all
}
