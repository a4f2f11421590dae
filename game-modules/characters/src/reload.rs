//! Moves running characters onto an edited graph, or onto the clips of an edited model.

use crate::{Character, FootIk, LookAt, Ragdoll, Reach, Springs};
use bunraku::anim::director::Director;
use bunraku::anim::graph::{BoundGraph, Graph};
use bunraku::ecs::{Or, Without};
use bunraku::prelude::*;
use bunraku::reload::{ModelChange, Reload};
use std::collections::{BTreeMap, btree_map::Entry};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) fn register(app: &App) {
    app.context.assets.add_reload(Graphs);
    app.context.assets.add_reload(FaultyOverrides);
    app.context.assets.follow_models(follow_model);
}

struct Graphs;

impl Reload for Graphs {
    type Asset = BoundGraph;
    type Fresh = Graph;

    const KIND: &'static str = "graph";

    fn find(&self, game: &Context, found: &mut dyn FnMut(&Arc<BoundGraph>)) {
        game.world.query::<&Character>().iter().for_each(|it| found(it.animator.graph()));
    }

    fn files(&self, graph: &BoundGraph) -> Vec<PathBuf> {
        graph.source().file().map(Path::to_owned).into_iter().collect()
    }

    fn read(&self, old: &BoundGraph) -> Result<Graph> {
        Ok(Graph::load(old.source().file().ok_or_else(|| Error::other("it has no file"))?)?)
    }

    fn replace(&self, game: &mut Context, old: &Arc<BoundGraph>, graph: &Graph) -> Result<()> {
        play(game, graph, |character| Arc::ptr_eq(character.animator.graph(), old))
    }
}

struct FaultyOverrides;

impl Reload for FaultyOverrides {
    type Asset = PathBuf;
    type Fresh = Graph;

    const KIND: &'static str = "graph override";

    fn find(&self, game: &Context, found: &mut dyn FnMut(&Arc<PathBuf>)) {
        game.world.query::<&Character>().iter().flat_map(|it| &it.faulty_file).for_each(found);
    }

    fn files(&self, file: &PathBuf) -> Vec<PathBuf> {
        vec![file.clone()]
    }

    fn read(&self, file: &PathBuf) -> Result<Graph> {
        Ok(Graph::load(file)?)
    }

    fn replace(&self, game: &mut Context, file: &Arc<PathBuf>, graph: &Graph) -> Result<()> {
        play(game, graph, |character| character.faulty_file.as_ref() == Some(file))
    }
}

/// Binds `graph` once for each model, and changes nobody unless it fits them all.
fn play(game: &mut Context, graph: &Graph, wants: impl Fn(&Character) -> bool) -> Result<()> {
    type Player<'a> = Without<(&'a mut Character, &'a ModelInstance), &'a Director>;
    let mut players = Vec::from_iter(game.world.query_mut::<Player<'_>>());
    players.retain(|(character, _)| wants(character));
    let mut bound = BTreeMap::new();
    for model in players.iter().map(|(_, instance)| instance.model()) {
        if let Entry::Vacant(entry) = bound.entry(Arc::as_ptr(model)) {
            let graph = entry.insert(graph.bind(model.skeleton(), model.clips())?);
            graph.warnings().iter().for_each(|fault| log::warn!("{}: {fault}", model.name()));
        }
    }
    for (character, instance) in players {
        character.retune(&bound[&Arc::as_ptr(instance.model())]);
        character.faulty_file = None;
    }
    Ok(())
}

type Finish = Box<dyn FnOnce(&mut Context)>;

/// A bound graph has its own copy of the clips, so it is bound again.
fn follow_model(game: &Context, change: &ModelChange<'_>) -> Result<Finish> {
    type Jointed<'a> = Or<Or<&'a FootIk, &'a LookAt>, Or<&'a Reach, Or<&'a Ragdoll, &'a Springs>>>;
    let (old, skeleton, clips) = (change.old, change.new.skeleton(), change.new.clips());
    let has_new_joints = !change.new.has_joints_of(old);
    let unfit = |error| change.refusal(format!("a graph no longer fits it: {error}"));
    let (mut graphs, mut repertoires) = (BTreeMap::new(), BTreeMap::new());
    let mut moves = Vec::new();
    for &entity in change.entities {
        if has_new_joints && game.world.satisfies::<Jointed<'_>>(entity) {
            return Err(change.refusal(
                "its joints changed, and IK, springs or a ragdoll are set up for the old ones; \
                 start the game again",
            ));
        }
        let Ok(character) = game.world.get::<&Character>(entity) else { continue };
        if let Ok(director) = game.world.get::<&Director>(entity) {
            let repertoire = director.repertoire();
            let rebound = repertoires
                .entry(Arc::as_ptr(repertoire))
                .or_insert_with(|| repertoire.rebound(skeleton, clips));
            let rebound = rebound.clone().map_err(unfit)?;
            moves.push((entity, Arc::clone(rebound.graph()), Some(rebound)));
            continue;
        }
        let (graph, source) = (character.animator.graph(), character.animator.graph().source());
        let rebound = graphs.entry(Arc::as_ptr(graph)).or_insert_with(|| {
            source.bind(skeleton, clips).or_else(|error| {
                let plays_other_clips = source.bind(old.skeleton(), old.clips()).is_err();
                if plays_other_clips && !has_new_joints {
                    Ok(Arc::clone(graph))
                } else {
                    Err(error)
                }
            })
        });
        moves.push((entity, rebound.clone().map_err(unfit)?, None));
    }
    Ok(Box::new(move |game| {
        for (entity, graph, repertoire) in moves {
            let found = game.world.query_one_mut::<(&mut Character, Option<&mut Director>)>(entity);
            let Ok((character, director)) = found else { continue };
            character.retune(&graph);
            if let Some((director, repertoire)) = director.zip(repertoire) {
                director.retune(repertoire);
            }
        }
    }))
}

impl Character {
    fn retune(&mut self, graph: &Arc<BoundGraph>) {
        self.animator.retune(Arc::clone(graph));
        self.turn = Default::default();
    }
}
