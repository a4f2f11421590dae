//! Summaries of a list of numbers. Each gives 0 for an empty list.

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

pub(crate) fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_unstable_by(f64::total_cmp);
    values
}

pub(crate) fn median(values: &[f64]) -> f64 {
    let values = sorted(values);
    mean(&values[values.len().saturating_sub(1) / 2..(values.len() / 2 + 1).min(values.len())])
}

/// By the nearest rank.
pub(crate) fn percentile(values: &[f64], percent: usize) -> f64 {
    let rank = (values.len() * percent).div_ceil(100).saturating_sub(1);
    sorted(values).get(rank).copied().unwrap_or(0.0)
}

/// The standard deviation of normal noise, from the median deviation, which outliers do not move.
pub(crate) fn spread(values: &[f64]) -> f64 {
    const PER_MEDIAN_DEVIATION: f64 = 1.4826;
    let middle = median(values);
    let deviations: Vec<_> = values.iter().map(|value| (value - middle).abs()).collect();
    median(&deviations) * PER_MEDIAN_DEVIATION
}

/// How many standard errors a result exceeds by this chance, when the error was itself estimated
/// with `freedom` degrees: a quantile of Student's t, for chances up to a half.
pub(crate) fn errors_exceeded_by_chance(chance: f64, freedom: f64) -> f64 {
    // Abramowitz and Stegun, 26.2.23 and 26.7.5.
    let t = (-2.0 * chance.ln()).sqrt();
    let z = t
        - (2.515_517 + t * (0.802_853 + t * 0.010_328))
            / (1.0 + t * (1.432_788 + t * (0.189_269 + t * 0.001_308)));
    let z2 = z * z;
    let terms = [
        (z2 + 1.0) / 4.0,
        (3.0 + z2 * (16.0 + z2 * 5.0)) / 96.0,
        (-15.0 + z2 * (17.0 + z2 * (19.0 + z2 * 3.0))) / 384.0,
        (-945.0 + z2 * (-1920.0 + z2 * (1482.0 + z2 * (776.0 + z2 * 79.0)))) / 92_160.0,
    ];
    z * (1.0 + terms.iter().rev().fold(0.0, |sum, term| (sum + term) / freedom))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn summaries_match_their_definitions() {
        let hundred: Vec<_> = (1..=100).rev().map(f64::from).collect();
        assert_eq!([50, 95, 99].map(|percent| percentile(&hundred, percent)), [50.0, 95.0, 99.0]);
        assert_eq!((median(&hundred), median(&[9.0, 1.0, 2.0])), (50.5, 2.0));
        assert_eq!(spread(&[1.0, 2.0, 3.0, 4.0, 1e9]), 1.4826);
        assert_eq!([mean(&[]), median(&[]), percentile(&[], 95), spread(&[])], [0.0; 4]);
    }

    #[test]
    fn quantiles_match_the_printed_tables() {
        for (chance, freedom, table) in
            [(0.025, 1e9, 1.960), (0.05, 5.0, 2.015), (0.001, 11.0, 4.025), (0.0005, 5.0, 6.869)]
        {
            let ratio = errors_exceeded_by_chance(chance, freedom) / table;
            assert!((ratio - 1.0).abs() < 0.005, "{chance} {freedom}: {ratio}");
        }
    }
}
