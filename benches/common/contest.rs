//! One job on one map, done by several entrants: the first is measured against the rest.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};

const SAMPLES: usize = 10;

pub struct Arena {
    criterion: Criterion,
    rows: Vec<Row>,
}

struct Row {
    job: &'static str,
    map: String,
    /// Each entrant's seconds for one unit of work. A rival's is the first's times their ratio.
    times: Vec<(&'static str, f64)>,
}

pub struct Contest<'a> {
    arena: &'a mut Arena,
    /// The units of work in a run of the first entrant, and of the next.
    first_units: usize,
    units: usize,
    /// The answer of the first entrant that gave one.
    answer: Option<Vec<f64>>,
    /// The job of the first entrant that ran.
    first: Option<Box<dyn FnMut() + 'a>>,
}

impl Arena {
    pub fn new() -> Self {
        let criterion = Criterion::default()
            .sample_size(SAMPLES)
            .warm_up_time(Duration::from_millis(100))
            .measurement_time(Duration::from_millis(500))
            .nresamples(2000)
            .configure_from_args();
        Self { criterion, rows: Vec::new() }
    }

    /// Times are divided by `units`: the queries or cells in one run.
    pub fn contest(&mut self, job: &'static str, map: &str, units: usize) -> Contest<'_> {
        self.rows.push(Row { job, map: map.to_owned(), times: Vec::new() });
        Contest { arena: self, first_units: units, units, answer: None, first: None }
    }

    /// Prints a Markdown table for each job that ran.
    pub fn print_tables(&self) {
        let mut jobs: Vec<&str> = Vec::new();
        for row in self.rows.iter().filter(|row| !row.times.is_empty()) {
            if !jobs.contains(&row.job) {
                jobs.push(row.job);
            }
        }
        for job in jobs {
            let rows = self.rows_of(job);
            let names: Vec<&str> = rows[0].times.iter().map(|&(name, _)| name).collect();
            println!("\n| {job} | {} |\n|---|{}", names.join(" | "), "--:|".repeat(names.len()));
            for row in &rows {
                let ours = row.times[0].1;
                let ratios =
                    row.times[1..].iter().map(|(_, time)| format!(" {} |", times(time / ours)));
                println!("| {} | {} |{}", row.map, duration(ours), ratios.collect::<String>());
            }
            if rows.len() > 2 && names.len() > 1 {
                let means = names[1..].iter().filter_map(|name| self.mean(job, name));
                let means: String = means.map(|mean| format!(" **{}** |", times(mean))).collect();
                println!("| geometric mean | |{means}");
            }
        }
    }

    /// How many times as long as the first entrant a rival takes: the geometric mean over the maps.
    pub fn mean(&self, job: &str, rival: &str) -> Option<f64> {
        let ratio = |row: &Row| {
            let &(_, time) = row.times.iter().find(|&&(name, _)| name == rival)?;
            Some((time / row.times[0].1).ln())
        };
        let logs: Vec<f64> = self.rows_of(job).into_iter().filter_map(ratio).collect();
        (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
    }

    fn rows_of(&self, job: &str) -> Vec<&Row> {
        self.rows.iter().filter(|row| row.job == job && !row.times.is_empty()).collect()
    }
}

impl<'a> Contest<'a> {
    /// For later entrants whose runs hold another number of units than the first's.
    pub fn with_units(&mut self, units: usize) -> &mut Self {
        self.units = units;
        self
    }

    /// Times `run`, whose `answer` must agree with the other entrants'. Reading it is not timed.
    pub fn enter<O>(
        &mut self,
        name: &'static str,
        run: impl FnMut() -> O + 'a,
        answer: impl Fn(O) -> Vec<f64>,
    ) -> &mut Self {
        let mut agreed = self.answer.take();
        self.time(name, run, |output| {
            let answer = answer(output);
            let agreed = agreed.get_or_insert_with(|| answer.clone());
            let agree = |(a, b): (&f64, &f64)| a == b || (a - b).abs() <= 1e-6 * a.min(*b);
            let all_agree = agreed.len() == answer.len() && agreed.iter().zip(&answer).all(agree);
            assert!(all_agree, "{name} disagrees with the first entrant");
        });
        self.answer = agreed;
        self
    }

    /// Times `run`, for an entrant whose job differs from the others' and has its own `check`.
    pub fn time<O>(
        &mut self,
        name: &'static str,
        mut run: impl FnMut() -> O + 'a,
        check: impl FnOnce(O),
    ) -> &mut Self {
        let Arena { criterion, rows } = &mut *self.arena;
        let row = rows.last_mut().expect("a contest has a row");
        let (mut samples, mut check) = (Vec::new(), Some(check));
        let mut group = criterion.benchmark_group(format!("{}/{}", row.job, row.map));
        group.sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
            if let Some(check) = check.take() {
                check(run());
            }
            let (mut elapsed, mut seconds) = (Duration::ZERO, 0.0);
            bencher.iter_custom(|count| {
                let start = Instant::now();
                (0..count).for_each(|_| drop(black_box(run())));
                elapsed = start.elapsed();
                seconds = elapsed.as_secs_f64() / count as f64;
                elapsed
            });
            // A shared machine's speed drifts within seconds, so each sample of a rival is held
            // against a sample of the first entrant that is taken straight after it.
            samples.push(match &mut self.first {
                Some(first) => {
                    let firsts = seconds_per_run(first, elapsed) / self.first_units as f64;
                    row.times[0].1 * seconds / self.units as f64 / firsts
                }
                None => seconds / self.units as f64,
            });
        });
        group.finish();
        // The calls before the samples were the warm-up.
        let mut samples = samples.split_off(samples.len().saturating_sub(SAMPLES));
        samples.sort_by(f64::total_cmp);
        if let Some(&median) = samples.get(samples.len() / 2) {
            row.times.push((name, median));
            self.first.get_or_insert_with(|| Box::new(move || drop(black_box(run()))));
        }
        self
    }
}

/// Runs `job` at least once, and for about as long as a rival's `sample` took, within reason.
fn seconds_per_run(job: &mut dyn FnMut(), sample: Duration) -> f64 {
    let (start, mut runs) = (Instant::now(), 0_u32);
    while runs == 0 || start.elapsed() < sample.min(Duration::from_millis(100)) {
        // Batches grow, so that reading the clock does not count.
        let batch = runs / 4 + 1;
        (0..batch).for_each(|_| job());
        runs += batch;
    }
    start.elapsed().as_secs_f64() / f64::from(runs)
}

/// Times one call, for the figures that criterion does not give, such as the slowest call.
pub fn stopwatch<O>(call: impl FnOnce() -> O) -> (O, Duration) {
    let start = Instant::now();
    let output = black_box(call());
    (output, start.elapsed())
}

pub fn times(ratio: f64) -> String {
    format!("{}×", rounded(ratio))
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{} ns", rounded(seconds * 1e9)),
        ..1e-3 => format!("{} µs", rounded(seconds * 1e6)),
        _ => format!("{} ms", rounded(seconds * 1e3)),
    }
}

fn rounded(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 2.0);
    format!("{value:.decimals$}")
}
