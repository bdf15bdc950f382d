//! Limits on what documents and options may hold. `docs/limits.md` lists them for users.

use std::ops::RangeInclusive;

/// The size of a design or ensemble file.
pub const DOCUMENT_BYTES: u64 = 64 << 20;
/// Any dimension of a body.
pub const SIZE_MM: RangeInclusive<f64> = 0.05..=20_000.0;
/// A bar's largest dimension over its smallest. Beyond it, rounding in f64 nears a cent.
pub const SLENDERNESS: f64 = 2000.0;
/// Points in an undercut.
pub const UNDERCUT_POINTS: usize = 1000;
/// Rows in a table body.
pub const TABLE_MODES: usize = 100_000;
/// A typed frequency or a target.
pub const FREQUENCY_HZ: RangeInclusive<f64> = 0.1..=1e6;
/// A typed decay time.
pub const T60_S: RangeInclusive<f64> = 1e-4..=1e5;
/// A typed mode's amplitude per unit impulse.
pub const GAIN: RangeInclusive<f64> = -1e9..=1e9;
/// A material's density.
pub const DENSITY_KG_M3: RangeInclusive<f64> = 10.0..=30_000.0;
/// A Young's or shear modulus.
pub const MODULUS_GPA: RangeInclusive<f64> = 1e-4..=2000.0;
/// A material's largest modulus over its smallest.
pub const ANISOTROPY: f64 = 2000.0;
/// An isotropic Poisson ratio; at 0.5 the stiffness is infinite.
pub const POISSON: RangeInclusive<f64> = -0.99..=0.499;
/// A loss factor.
pub const LOSS_FACTOR: RangeInclusive<f64> = 1e-7..=1.0;
/// Notes that one design plays.
pub const CONTACTS: usize = 128;
/// Members of an ensemble, over all its sets.
pub const MEMBERS: usize = 4096;
/// The reference pitch.
pub const A4_HZ: RangeInclusive<f64> = 220.0..=880.0;
/// Samples a second.
pub const RATE_HZ: RangeInclusive<f64> = 8000.0..=384_000.0;
