//! Builds the bodies, and retargets the clips, that people have come to need.

use crate::authored::{AuthoredBodies, cancelled};
use crate::body::{Design, Fitted};
use crate::posing::Poser;
use crate::{Body, ClipLibrary, Person, Posture};
use bunraku::prelude::*;
use rayon::prelude::*;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::{path::PathBuf, sync::Arc, sync::Once};

/// The settings `people.*`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PeopleSettings {
    /// The folder of the pack `makehuman`, for bodies built from now on. If it is empty, the
    /// installed pack is used.
    pub pack: String,
    /// Beyond this many metres from the camera, a pose is made for every second step only, and
    /// beyond twice as many for every third, with a neutral face. Places are still smooth. 0, the
    /// default, is no limit.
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
    System::exclusive("prepare people", prepare_all)
}

pub(crate) fn prepare_all(game: &mut Context) -> Result<()> {
    if game.world.query_mut::<&Person>().into_iter().any(|person| !person.is_prepared) {
        let workshop = Workshop::of(game)?;
        let people = game.world.query_mut::<&mut Person>().into_iter();
        let people: Vec<_> = people.filter(|person| !person.is_prepared).collect();
        let progress = Progress::new(people.len());
        workshop.prepare(people, &[], &progress)?;
    }
    show_bodies(game);
    Ok(())
}

fn design_of(person: &Person) -> Design {
    (person.state.appearance, person.state.body)
}

/// How far some people are prepared, and whether they are still wanted.
#[derive(Debug)]
pub(crate) struct Progress {
    is_cancelled: AtomicBool,
    /// Each person takes two tasks: the body, and the clips.
    tasks: usize,
    done: AtomicUsize,
}

impl Progress {
    pub(crate) fn new(people: usize) -> Self {
        Self { is_cancelled: AtomicBool::new(false), tasks: 2 * people, done: AtomicUsize::new(0) }
    }

    pub(crate) fn share(&self) -> f32 {
        if self.tasks == 0 { 1.0 } else { self.done.load(Relaxed) as f32 / self.tasks as f32 }
    }

    pub(crate) fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    fn task<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.is_cancelled.load(Relaxed) {
            return Err(cancelled());
        }
        work().inspect(|_| _ = self.done.fetch_add(1, Relaxed))
    }
}

/// All that people are prepared from, apart from the world so that any thread can do it.
pub(crate) struct Workshop {
    /// People who look alike share one.
    bodies: Vec<Arc<Fitted>>,
    libraries: Vec<Arc<Model>>,
    pack: String,
}

impl Workshop {
    pub(crate) fn of(game: &Context) -> Result<Self> {
        let Some(settings) = game.settings.try_get::<PeopleSettings>() else {
            return Err(Error::other("people cannot be built; add the module `People` first"));
        };
        let body = |person: &Person| Some(Arc::clone(&person.fitted.as_ref()?.0));
        let library = |library: &ClipLibrary| Arc::clone(&library.0);
        Ok(Self {
            bodies: game.world.query::<&Person>().iter().filter_map(body).collect(),
            libraries: game.world.query::<&ClipLibrary>().iter().map(library).collect(),
            pack: settings.pack.clone(),
        })
    }

    /// Each body learns the `spare` postures, besides those that are in use.
    pub(crate) fn prepare(
        mut self,
        people: Vec<&mut Person>,
        spare: &[Posture],
        progress: &Progress,
    ) -> Result<()> {
        self.build_missing(&people, progress)?;
        let people = people.into_par_iter().with_max_len(1);
        people.try_for_each(|person| progress.task(|| self.fit(person, spare)))
    }

    fn build_missing(&mut self, people: &[&mut Person], progress: &Progress) -> Result<()> {
        let own = people.iter().filter_map(|it| Some(Arc::clone(&it.fitted.as_ref()?.0)));
        self.bodies.extend(own);
        let mut missing = Vec::new();
        for design in people.iter().map(|person| design_of(person)) {
            if !missing.contains(&design) && self.bodies.iter().all(|body| body.design != design) {
                missing.push(design);
            }
        }
        progress.done.fetch_add(people.len() - missing.len(), Relaxed);
        let needs_pack = missing.iter().any(|(_, body)| *body != Body::Procedural);
        let pack = if needs_pack { self.load_pack(progress)? } else { None };
        let build = |design| progress.task(|| Fitted::build(design, pack.as_ref()).map(Arc::new));
        let built = missing.into_par_iter().with_max_len(1).map(build);
        self.bodies.extend(built.collect::<Result<Vec<_>>>()?);
        Ok(())
    }

    fn load_pack(&self, progress: &Progress) -> Result<Option<Arc<AuthoredBodies>>> {
        static WARNING: Once = Once::new();
        let given = (!self.pack.is_empty()).then(|| PathBuf::from(&self.pack));
        let Some(folder) = given.or_else(AuthoredBodies::installed) else {
            WARNING.call_once(|| {
                log::warn!("people have the procedural body, as the pack of the authored one is missing; get it with `bunraku assets fetch makehuman`");
            });
            return Ok(None);
        };
        AuthoredBodies::load_unless(folder, &progress.is_cancelled)?.ok_or_else(cancelled).map(Some)
    }

    fn fit(&self, person: &mut Person, spare: &[Posture]) -> Result<()> {
        let design = design_of(person);
        let body = self.bodies.iter().find(|it| it.design == design).expect("each was built");
        if !person.fitted.as_ref().is_some_and(|(old, _)| Arc::ptr_eq(old, body)) {
            person.fitted = Some((Arc::clone(body), Poser::new(body)));
        }
        for posture in person.state.postures_in_use().chain(spare) {
            body.learn(posture, &self.libraries)?;
        }
        let faces = person.state.faces.iter().map(|face| &face.0);
        faces.chain([&person.state.expression]).try_for_each(|it| body.face.check(it))?;
        person.is_prepared = true;
        Ok(())
    }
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
