//! Keeps what was slow to build, so that the next scene or test that asks for it gets a copy.

use std::sync::{Mutex, PoisonError};

use bunraku::assets::{AssetError, Model};

use crate::props::Prop;

/// The most models that are kept. The one built first makes way.
const MOST: usize = 4;

/// A body's name, and the props on it in the order of [`Prop::ALL`].
type Key = (&'static str, Vec<Prop>);

/// The lock is not held during a build, whose threads may run other jobs that come here.
pub(crate) fn kept(
    body: &'static str,
    props: &[Prop],
    build: impl FnOnce() -> Result<Model, AssetError>,
) -> Result<Model, AssetError> {
    static MODELS: Mutex<Vec<(Key, Model)>> = Mutex::new(Vec::new());
    let models = || MODELS.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (body, Prop::ALL.iter().copied().filter(|it| props.contains(it)).collect());
    if let Some((_, model)) = models().iter().find(|it| it.0 == key) {
        return Ok(model.clone());
    }
    let model = build()?;
    let mut models = models();
    models.retain(|it| it.0 != key);
    models.insert(0, (key, model.clone()));
    models.truncate(MOST);
    Ok(model)
}
