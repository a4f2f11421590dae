//! A sparse matrix: subdivision stencils and skin weights are both one.

use std::ops::{Add, Mul};

/// For each row, columns and their weights. No column appears twice in a row.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    entries: Vec<(u32, f32)>,
    ends: Vec<usize>,
}

impl Rows {
    /// Adds a row. Weights of one column are summed.
    pub(crate) fn push(&mut self, entries: impl IntoIterator<Item = (u32, f32)>) {
        let start = self.entries.len();
        entries.into_iter().for_each(|(column, weight)| self.add(start, column, weight));
        self.ends.push(self.entries.len());
    }

    fn add(&mut self, start: usize, column: u32, weight: f32) {
        match self.entries[start..].iter_mut().find(|entry| entry.0 == column) {
            Some(entry) => entry.1 += weight,
            None if weight != 0.0 => self.entries.push((column, weight)),
            None => {}
        }
    }

    pub(crate) fn row(&self, row: u32) -> &[(u32, f32)] {
        let start = row.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.entries[start..self.ends[row as usize]]
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[(u32, f32)]> {
        (0..self.ends.len() as u32).map(|row| self.row(row))
    }

    /// The entries of some rows, each scaled by its share.
    pub(crate) fn mixed(
        &self,
        shares: impl IntoIterator<Item = (u32, f32)>,
    ) -> impl Iterator<Item = (u32, f32)> {
        shares.into_iter().filter(|(_, share)| *share != 0.0).flat_map(|(row, share)| {
            self.row(row).iter().map(move |&(column, weight)| (column, weight * share))
        })
    }

    /// The matrix product: these stencils, applied to the rows of `other`.
    pub(crate) fn times(&self, other: &Self) -> Self {
        let mut product = Self::default();
        self.rows().for_each(|row| product.push(other.mixed(row.iter().copied())));
        product
    }

    /// These stencils, applied to one value for each column.
    pub(crate) fn apply<T>(&self, values: &[T]) -> Vec<T>
    where
        T: Copy + Default + Add<Output = T> + Mul<f32, Output = T>,
    {
        let sum = |row: &[(u32, f32)]| {
            let mut sum = T::default();
            for &(column, weight) in row {
                sum = sum + values[column as usize] * weight;
            }
            sum
        };
        self.rows().map(sum).collect()
    }
}
