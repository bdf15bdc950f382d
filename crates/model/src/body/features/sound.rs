//! The two ways to give a body by its sound: as modes, or as a waveguide.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One decaying partial.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a mode")]
pub struct TableMode {
    /// Its frequency.
    pub hz: f64,
    /// The time that it takes to fall by 60 dB.
    pub t60_s: f64,
    /// Its amplitude per newton-second of impulse.
    pub gain: f64,
}

/// A waveguide's constants, each given or by default.
#[derive(Debug, Clone, Copy)]
pub struct Guide {
    /// The frequency of the first partial.
    pub hz: f64,
    /// The time in which the first partial falls by 60 dB.
    pub t60_s: f64,
    /// The frequency at which a partial dies twice as fast as the lowest can.
    pub halving_hz: f64,
    /// The inharmonicity B, which puts partial n at n·√(1 + B·n²).
    pub stiffness: f64,
    /// The mass that a mallet feels.
    pub mass_kg: f64,
    /// The pressure at the ears for a unit wave. Nothing radiates it, so it is nominal.
    pub gain_pa: f64,
    /// The wave impedance that a bridge's load feels, if the guide can stand on one.
    pub impedance_n_s_m: Option<f64>,
    /// The breath that drives the guide, if it is blown.
    pub breath: Option<Breath>,
}

/// The jet of air that drives a blown waveguide.
#[derive(Debug, Clone, Copy)]
pub struct Breath {
    /// The share of full breath below which the guide is silent.
    pub speaking: f64,
    /// The jet's turbulence, from 0 to 1.
    pub noise: f64,
    /// The share by which the breath swings.
    pub vibrato: f64,
    /// The rate of the vibrato.
    pub vibrato_hz: f64,
}
