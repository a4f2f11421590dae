//! The manual's page, in which `<!-- NAME -->` and `<!-- /NAME -->` mark each table.

use super::{figures::Figures, plots, tables};
use bunraku::{Error, Result, assets::write_file};
use std::{ops::Range, path::Path};

pub(super) struct Page<'a> {
    path: &'a Path,
    text: String,
}

impl<'a> Page<'a> {
    /// Fails unless each table has its place.
    pub(super) fn open(path: &'a Path) -> Result<Self> {
        let text = std::fs::read_to_string(path).map_err(|error| {
            Error::other(format!("{}: {error}; give --page a Markdown file", path.display()))
        })?;
        let page = Self { path, text };
        tables::NAMES.iter().try_for_each(|name| page.place_of(name).map(drop))?;
        Ok(page)
    }

    pub(super) fn rewrite(mut self, figures: &Figures, machine: &str) -> Result<()> {
        for (name, table) in tables::all(figures, machine) {
            self.text.replace_range(self.place_of(name)?, &format!("\n{table}\n"));
        }
        let images = self.path.with_file_name("images");
        write_file(&images.join("against-bevy.svg"), plots::against_the_peer(figures).as_bytes())?;
        write_file(&images.join("growth.svg"), plots::growth(figures).as_bytes())?;
        Ok(write_file(self.path, self.text.as_bytes())?)
    }

    fn place_of(&self, name: &str) -> Result<Range<usize>> {
        let (opening, closing) = (format!("<!-- {name} -->"), format!("<!-- /{name} -->"));
        let start = self.text.find(&opening).map(|at| at + opening.len());
        let place = start.and_then(|start| Some(start..start + self.text[start..].find(&closing)?));
        place.ok_or_else(|| {
            let path = self.path.display();
            Error::other(format!("{path}: a table has no place; add {opening} and then {closing}"))
        })
    }
}
