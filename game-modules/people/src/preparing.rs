//! Builds the bodies, and retargets the clips, that people have come to need.

use crate::authored::AuthoredBodies;
use crate::body::{Design, Fitted};
use crate::posing::Poser;
use crate::{Body, ClipLibrary, Person};
use bunraku::prelude::*;
use rayon::prelude::*;
use std::{path::PathBuf, sync::Arc, sync::Once};

/// The settings `people.*`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PeopleSettings {
    /// The folder of the pack `makehuman`, for bodies built from now on. If it is empty, the
    /// installed pack is used.
    pub pack: String,
    /// Beyond this many metres from the camera, a pose is made for every second step only, and
    /// beyond twice as many for every third. Places are still smooth. 0, the default, is no limit.
    pub full_rate_distance: f32,
}

impl Section for PeopleSettings {
    const NAME: &str = "people";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::text("pack", &mut self.pack)
                .about("The folder of MakeHuman's data, if it is not the installed one"),
            Field::number("full_rate_distance", &mut self.full_rate_distance, 0.0..=1000.0)
                .unit("metres")
                .about("Those farther away are posed less often, unless it is 0"),
        ]
    }
}

pub(crate) fn system() -> System {
    System::exclusive("prepare people", |game| {
        if game.world.query_mut::<&Person>().into_iter().any(|person| !person.is_prepared) {
            prepare(game)?;
        }
        show_bodies(game);
        Ok(())
    })
}

fn design_of(person: &Person) -> Design {
    (person.state.appearance, person.state.body)
}

fn prepare(game: &mut Context) -> Result<()> {
    let bodies = gather_bodies(game)?;
    let libraries = game.world.query_mut::<&ClipLibrary>().into_iter();
    let libraries: Vec<_> = libraries.map(|library| Arc::clone(&library.0)).collect();
    let people = game.world.query_mut::<&mut Person>().into_iter();
    let people: Vec<_> = people.filter(|person| !person.is_prepared).collect();
    people.into_par_iter().with_max_len(1).try_for_each(|person| {
        let design = design_of(person);
        let body = bodies.iter().find(|it| it.design == design).expect("each design was built");
        if !person.fitted.as_ref().is_some_and(|(old, _)| Arc::ptr_eq(old, body)) {
            person.fitted = Some((Arc::clone(body), Poser::new(body)));
        }
        person.state.postures_in_use().try_for_each(|posture| body.learn(posture, &libraries))?;
        let faces = person.state.faces.iter().map(|face| &face.0);
        faces.chain([&person.state.expression]).try_for_each(|it| body.face.check(it))?;
        person.is_prepared = true;
        Ok(())
    })
}

/// A body for each design in the world. People who look alike share one.
fn gather_bodies(game: &mut Context) -> Result<Vec<Arc<Fitted>>> {
    let people: Vec<&Person> = game.world.query_mut::<&Person>().into_iter().collect();
    let mut bodies: Vec<_> =
        people.iter().filter_map(|it| Some(Arc::clone(&it.fitted.as_ref()?.0))).collect();
    let mut missing = Vec::new();
    for design in people.into_iter().filter(|it| !it.is_prepared).map(design_of) {
        if !missing.contains(&design) && bodies.iter().all(|body| body.design != design) {
            missing.push(design);
        }
    }
    let needs_pack = missing.iter().any(|(_, body)| *body != Body::Procedural);
    let pack = if needs_pack { load_pack(game.settings.get())? } else { None };
    let built = missing.into_par_iter().with_max_len(1).map(|it| Fitted::build(it, pack.as_ref()));
    bodies.extend(built.collect::<Result<Vec<_>>>()?.into_iter().map(Arc::new));
    Ok(bodies)
}

fn load_pack(settings: &PeopleSettings) -> Result<Option<Arc<AuthoredBodies>>> {
    static WARNING: Once = Once::new();
    let given = (!settings.pack.is_empty()).then(|| PathBuf::from(&settings.pack));
    let Some(folder) = given.or_else(AuthoredBodies::installed) else {
        WARNING.call_once(|| {
            log::warn!("people have the procedural body, as the pack of the authored one is missing; get it with `bunraku assets fetch makehuman`");
        });
        return Ok(None);
    };
    Ok(Some(AuthoredBodies::load(&folder)?))
}

/// Gives each person's entity the model of their body.
fn show_bodies(game: &mut Context) {
    let mut changes = Vec::new();
    type Shown<'a> = (Entity, &'a mut Person, Option<&'a ModelInstance>);
    for (entity, person, instance) in game.world.query_mut::<Shown<'_>>() {
        if let Some((body, poser)) = &mut person.fitted {
            let is_same = instance.is_some_and(|it| Arc::ptr_eq(it.model(), &body.model));
            if !is_same || poser.shown_on != Some(entity) {
                (poser.shown_on, poser.resting_in, poser.made_in) = (Some(entity), None, None);
                changes.push((entity, Arc::clone(body), is_same));
            }
        }
    }
    for (entity, body, is_same) in changes {
        if !is_same {
            game.world.insert_one(entity, ModelInstance::new(Arc::clone(&body.model))).ok();
        }
        match body.hooks {
            Some(hooks) => drop(game.world.insert_one(entity, hooks)),
            None => drop(game.world.remove_one::<MaterialHooks>(entity)),
        }
    }
}
