//! Values as one line of RON, which unlike TOML and JSON holds all of serde's data model.

use serde::{Serialize, de::DeserializeOwned};

pub(crate) fn write(value: &impl Serialize) -> Result<String, String> {
    ron::to_string(value).map_err(|error| error.to_string())
}

pub(crate) fn read<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    ron::from_str(text).map_err(|error| error.code.to_string())
}
