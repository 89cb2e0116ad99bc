//! Picks vector instructions at run time.
//!
//! Each macro runs a job with a token, which proves that the processor has some instruction set. On
//! x86-64 a job is compiled only for AVX2 and for the SSE2 baseline, because each extra copy
//! lengthens the build.

use fearless_simd::Level;

/// The best instruction set that this processor has, unless a test has forced another.
#[inline(always)]
pub(crate) fn simd_level() -> Level {
    #[cfg(test)]
    if let Some(level) = FORCED_LEVEL.get() {
        return level;
    }
    Level::new()
}

#[cfg(test)]
thread_local! {
    /// The instruction set that every kernel on this thread must use.
    pub(crate) static FORCED_LEVEL: std::cell::Cell<Option<Level>> =
        const { std::cell::Cell::new(None) };
}

/// Compiles `$job` for the instruction set that `$token` represents.
#[cfg(target_arch = "x86_64")]
macro_rules! vectorize {
    ($token:expr, $simd:pat => $job:expr) => {{
        let token = $token;
        let $simd = token;
        fearless_simd::Simd::vectorize(
            token,
            #[inline(always)]
            || $job,
        )
    }};
}

/// Runs a job with the baseline instruction set. Use this where choosing at run time would cost
/// more than it saves.
#[cfg(target_arch = "x86_64")]
macro_rules! with_baseline {
    ($simd:pat => $job:expr) => {{
        let $simd = fearless_simd::Level::baseline().as_sse2().expect("every x86-64 has SSE2");
        $job
    }};
}

/// Runs a job with AVX2, or else the baseline.
#[cfg(target_arch = "x86_64")]
macro_rules! with_simd {
    ($simd:pat => $job:expr) => {
        match crate::support::simd_level().as_avx2() {
            Some(avx2) => crate::support::vectorize!(avx2, $simd => $job),
            None => crate::support::with_baseline!($simd => $job),
        }
    };
}

#[cfg(target_arch = "x86_64")]
pub(crate) use {vectorize, with_baseline, with_simd};

/// Other platforms leave the choice to `fearless_simd`. AArch64 and wasm32 each have only one
/// instruction set.
#[cfg(not(target_arch = "x86_64"))]
macro_rules! with_simd {
    ($simd:pat => $job:expr) => {
        fearless_simd::dispatch!(crate::support::simd_level(), $simd => $job)
    };
}

#[cfg(not(target_arch = "x86_64"))]
pub(crate) use {with_simd, with_simd as with_baseline};
