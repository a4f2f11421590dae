//! Where an item's model comes from, and the copy of it that each body wears.

use bunraku::{Assets, prelude::*};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

pub(crate) type Maker = Arc<dyn Fn() -> Result<Model> + Send + Sync>;

type Outcome = OnceLock<Result<Arc<Model>, String>>;

pub(crate) enum Origin {
    File(PathBuf),
    Supplied(Maker),
}

pub(crate) struct Source {
    /// The file's or the supplied model's name, as the catalogue has it.
    pub(crate) written: String,
    pub(crate) origin: Origin,
    by_body: Mutex<Vec<(Weak<Model>, Arc<Outcome>)>>,
}

impl Source {
    pub(crate) fn new(written: String, origin: Origin) -> Self {
        Self { written, origin, by_body: Mutex::default() }
    }

    /// Reads it, or waits for the thread that does. After a failure, the next call tries again.
    pub(crate) fn model(&self, assets: &Assets, body: &Arc<Model>) -> Result<Arc<Model>> {
        let outcome = self.outcome(body);
        let model = outcome.get_or_init(|| self.read(assets, body).map_err(|it| it.to_string()));
        if model.is_err() {
            self.lock().retain(|it| !Arc::ptr_eq(&it.1, &outcome));
        }
        model.clone().map_err(Error::other)
    }

    pub(crate) fn is_loaded(&self, body: &Arc<Model>) -> bool {
        self.outcome(body).get().is_some_and(Result::is_ok)
    }

    fn outcome(&self, body: &Arc<Model>) -> Arc<Outcome> {
        let mut by_body = self.lock();
        by_body.retain(|it| it.0.strong_count() > 0);
        if let Some(known) = by_body.iter().find(|it| it.0.as_ptr() == Arc::as_ptr(body)) {
            return Arc::clone(&known.1);
        }
        let outcome = Arc::default();
        by_body.push((Arc::downgrade(body), Arc::clone(&outcome)));
        outcome
    }

    /// The images of the materials that the body's replace are let go of here.
    fn read(&self, assets: &Assets, body: &Model) -> Result<Arc<Model>> {
        let own = match &self.origin {
            Origin::File(path) => Arc::unwrap_or_clone(assets.load_model(path).wait()?),
            Origin::Supplied(make) => make()?,
        };
        if own.parts().is_empty() {
            return Err(Error::other(format!("{} has no mesh; name a model", self.written)));
        }
        Ok(Arc::new(own.with_materials_from(body)))
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(Weak<Model>, Arc<Outcome>)>> {
        self.by_body.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.written.fmt(formatter)
    }
}
