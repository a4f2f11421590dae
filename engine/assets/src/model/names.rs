//! Finding clips and parts by the names that users type.

use super::Model;
use crate::error::{AssetError, AssetErrorKind};
use bunraku_anim::Clip;

/// The most names that an error lists.
const LISTED_NAMES: usize = 200;

impl Model {
    /// The first clip of this name or, if there is none and it is a number, the clip of this index.
    pub fn clip_index(&self, name_or_index: &str) -> Result<usize, AssetError> {
        find_named("clip", name_or_index, self.clips.iter().map(Clip::name))
            .map_err(|error| error.in_file(self.origin()))
    }

    /// The parts of this name, and those on a node of this name or below it; at least one.
    pub fn parts_named(&self, name: &str) -> Result<Vec<usize>, AssetError> {
        let skeleton = &self.skeleton;
        let mut within = Vec::with_capacity(skeleton.joint_count());
        for joint in 0..skeleton.joint_count() {
            let inherited = skeleton.parent(joint).is_some_and(|parent| within[parent]);
            within.push(inherited || skeleton.name(joint) == name);
        }
        let named =
            |&index: &usize| within[self.parts[index].joint] || self.parts[index].name == name;
        let parts: Vec<usize> = (0..self.parts.len()).filter(named).collect();
        if parts.is_empty() {
            let mut names: Vec<&str> = self.parts.iter().map(|part| part.name.as_str()).collect();
            names.dedup();
            return Err(unknown("part", name, &names).in_file(self.origin()));
        }
        Ok(parts)
    }
}

/// The first of these names that is `wanted` or, failing that, the index that `wanted` spells.
pub(crate) fn find_named<'a>(
    what: &str,
    wanted: &str,
    names: impl ExactSizeIterator<Item = &'a str> + Clone,
) -> Result<usize, AssetError> {
    (names.clone().position(|name| name == wanted))
        .or_else(|| wanted.parse().ok().filter(|&index| index < names.len()))
        .ok_or_else(|| unknown(what, wanted, &Vec::from_iter(names)))
}

fn unknown(what: &str, wanted: &str, names: &[&str]) -> AssetError {
    let lowercase = wanted.to_lowercase();
    let likeness = |name: &str| strsim::jaro_winkler(&lowercase, &name.to_lowercase());
    let nearest = names.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let repair = match nearest {
        Some(nearest) => {
            let list = names[..names.len().min(LISTED_NAMES)].join(", ");
            let count = names.len();
            format!("did you mean \"{nearest}\"? The {what}s ({count}) are: {list}")
        }
        None => format!("the model has no {what}s, so name none"),
    };
    let problem = format!("there is no {what} \"{wanted}\"");
    AssetError::new(AssetErrorKind::UnknownName, problem, repair)
}
