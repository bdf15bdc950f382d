//! Limits on what documents and options may hold. `docs/reference/limits.md` lists them for users.

use std::ops::RangeInclusive;

/// The size of a design, ensemble or scene file.
pub const DOCUMENT_BYTES: u64 = 64 << 20;
/// Any dimension of a body.
pub const SIZE_MM: RangeInclusive<f64> = 0.05..=20_000.0;
/// A bar's largest dimension over its smallest. Beyond it, rounding in f64 nears a cent.
pub const SLENDERNESS: f64 = 2000.0;
/// Points in an undercut.
pub const UNDERCUT_POINTS: usize = 1000;
/// A sheet's thickness, a tube's wall or a string's diameter.
pub const THICKNESS_MM: RangeInclusive<f64> = 0.001..=20_000.0;
/// A plate's or shell's extent over its thickness. Beyond it, rounding in f64 nears a cent.
pub const SHEET_SLENDERNESS: f64 = 10_000.0;
/// A block's largest dimension over its smallest, or over a tunnel's diameter.
pub const SOLID_SLENDERNESS: f64 = 200.0;
/// A coordinate.
pub const PLACE_MM: RangeInclusive<f64> = -1e7..=1e7;
/// A dome's radius.
pub const DOME_MM: RangeInclusive<f64> = 0.05..=1e9;
/// An arc's bulge, which is infinite for a whole circle.
pub const BULGE: RangeInclusive<f64> = -1e4..=1e4;
/// Points or segments in one contour.
pub const CONTOUR_POINTS: usize = 100_000;
/// Holes in one part.
pub const HOLES: usize = 2000;
/// Parts in one design.
pub const PARTS: usize = 256;
/// Triangles in a file that is imported.
pub const TRIANGLES: usize = 1_000_000;
/// Triangles in a design, which mending may have added to.
pub const MENDED_TRIANGLES: usize = 1_200_000;
/// A mesh's or a formed sheet's largest dimension over its mean thickness.
pub const MESH_SLENDERNESS: f64 = 2000.0;
/// Points in a formed sheet's profile, taper, arching or graduation.
pub const FORM_POINTS: usize = 200;
/// Note fields, or braces, on a formed sheet.
pub const FORM_FEATURES: usize = 64;
/// Tunnels in one block.
pub const TUNNELS: usize = 64;
/// Supports, masses, or mounts on one design.
pub const ATTACHMENTS: usize = 1024;
/// An added mass.
pub const MASS_G: RangeInclusive<f64> = 0.0..=1e7;
/// A mount's or a load's resistance.
pub const RESISTANCE_N_S_M: RangeInclusive<f64> = 0.0..=1e4;
/// Resonators on one design.
pub const RESONATORS: usize = 256;
/// Any dimension of a resonator.
pub const RESONATOR_MM: RangeInclusive<f64> = 1.0..=20_000.0;
/// A Helmholtz box's volume.
pub const VOLUME_L: RangeInclusive<f64> = 1e-6..=1e6;
/// A fan's pulses a second.
pub const MOTOR_HZ: RangeInclusive<f64> = 0.0..=40.0;
/// The split of a round body's pairs of modes.
pub const UNEVENNESS_CENTS: RangeInclusive<f64> = 0.0..=100.0;
/// A mallet's Hertz stiffness, in N/m^1.5.
pub const MALLET_STIFFNESS: RangeInclusive<f64> = 1e3..=1e13;
/// A mallet's mass.
pub const MALLET_G: RangeInclusive<f64> = 0.001..=1e5;
/// The size control's factor on every length.
pub const SIZE_FACTOR: RangeInclusive<f64> = 0.25..=4.0;
/// The ring control's factor on every decay time.
pub const RING_FACTOR: RangeInclusive<f64> = 0.0625..=16.0;
/// The hardness control's factor on the speed of a contact.
pub const HARDNESS_FACTOR: RangeInclusive<f64> = 0.125..=8.0;
/// The repeat tool's blows a second.
pub const PER_SECOND: RangeInclusive<f64> = 0.1..=200.0;
/// A tool's turns a second round a body.
pub const TURNS_PER_SECOND: RangeInclusive<f64> = 0.0..=10.0;
/// An ear's coordinate.
pub const EAR_MM: RangeInclusive<f64> = -1e5..=1e5;
/// A gate's threshold.
pub const GATE_DB: RangeInclusive<f64> = -120.0..=0.0;
/// A filter's corner.
pub const CUT_HZ: RangeInclusive<f64> = 10.0..=20_000.0;
/// A reverb's decay time.
pub const REVERB_S: RangeInclusive<f64> = 0.2..=30.0;
/// A layer's exposure.
pub const EXPOSURE: RangeInclusive<f64> = 0.0..=8.0;
/// A string's tension in N, or a membrane's in N/m.
pub const TENSION: RangeInclusive<f64> = 1e-3..=1e7;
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
/// Entries in an ensemble's list of pitches, names, overrides, tracks or channels.
pub const LISTED: usize = 1024;
/// A set's or a member's gain.
pub const GAIN_DB: RangeInclusive<f64> = -120.0..=120.0;
/// A MIDI track's number.
pub const TRACK: RangeInclusive<f64> = 1.0..=65_535.0;
/// A MIDI channel's number.
pub const CHANNEL: RangeInclusive<f64> = 1.0..=16.0;
/// The reference pitch.
pub const A4_HZ: RangeInclusive<f64> = 220.0..=880.0;
/// What a target is left sharp by.
pub const MARGIN_CENTS: RangeInclusive<f64> = -1200.0..=1200.0;
/// What each octave is widened by.
pub const STRETCH_CENTS: RangeInclusive<f64> = -100.0..=100.0;
/// What every note is raised by.
pub const BEAT_HZ: RangeInclusive<f64> = -100.0..=100.0;
/// The turn of a grain, or of a thing.
pub const ANGLE_DEG: RangeInclusive<f64> = -360.0..=360.0;
/// Samples a second.
pub const RATE_HZ: RangeInclusive<f64> = 8000.0..=384_000.0;
/// The modes of a plate or a shell that its stretching couples. The work grows as their cube.
pub const COUPLED_MODES: RangeInclusive<f64> = 1.0..=96.0;
/// A wire's or a pipe's pitch. Its loop needs four and a half samples.
pub const GUIDE_HZ: RangeInclusive<f64> = 8.0..=9000.0;
/// A wire's decay time.
pub const GUIDE_T60_S: RangeInclusive<f64> = 0.02..=1000.0;
/// The frequency at which a wire's partials die twice as fast.
pub const HALVING_HZ: RangeInclusive<f64> = 10.0..=1e6;
/// A wire's stiffness B.
pub const GUIDE_STIFFNESS: RangeInclusive<f64> = 0.0..=0.003;
/// A wire's impedance.
pub const IMPEDANCE_N_S_M: RangeInclusive<f64> = 1e-3..=1e3;
/// A pipe's speaking pressure, over full breath.
pub const SPEAKING: RangeInclusive<f64> = 0.01..=0.5;
/// The share by which a pipe's breath swings.
pub const VIBRATO: RangeInclusive<f64> = 0.0..=0.4;
/// The rate of a pipe's vibrato.
pub const VIBRATO_HZ: RangeInclusive<f64> = 0.0..=40.0;
/// A load's resonance.
pub const LOAD_HZ: RangeInclusive<f64> = 10.0..=20_000.0;
/// A load's mass.
pub const LOAD_G: RangeInclusive<f64> = 1e-3..=1e7;
/// A load's spring.
pub const SPRING_N_M: RangeInclusive<f64> = 0.0..=1e12;
/// A load's Q.
pub const LOAD_Q: RangeInclusive<f64> = 0.01..=1e4;
/// A string's impedance over a load's.
pub const MATCH: RangeInclusive<f64> = 1e-6..=1e3;
/// Sympathetic strings on one bridge.
pub const SYMPATHETIC: usize = 48;
/// Things in a scene.
pub const THINGS: usize = 2000;
/// Pairs of things in a scene that start one inside the other.
pub const OVERLAPS: usize = 5000;
/// A scene's width or height.
pub const SCENE_MM: RangeInclusive<f64> = 50.0..=20_000.0;
/// A thing's diameter, length or cord.
pub const THING_MM: RangeInclusive<f64> = 5.0..=5000.0;
/// A scene's length, or the time between two drops.
pub const SCENE_S: RangeInclusive<f64> = 0.05..=10_800.0;
/// A scene's gravity.
pub const GRAVITY_M_S2: RangeInclusive<f64> = 0.0..=50.0;
/// The speed of a thing or a gust.
pub const SPEED_M_S: f64 = 15.0;
/// The share of a speed that a collision gives back.
pub const BOUNCE: RangeInclusive<f64> = 0.0..=0.98;

/// The diameter of a hole for a cord, when there is one.
pub const CORD_HOLE_MM: RangeInclusive<f64> = 0.1..=100.0;
/// The holes for cords in one body.
pub const CORD_HOLES: usize = 8;
/// The temperature of a piece, or of the room that it will be played in.
pub const TEMPERATURE_C: RangeInclusive<f64> = -20.0..=60.0;
/// A saw's kerf, or the gap between bars.
pub const SPACE_MM: RangeInclusive<f64> = 0.0..=100.0;
/// The rounds of taps that one piece keeps.
pub const ROUNDS: usize = 1000;
/// The taps of one round.
pub const TAPS: usize = 10_000;
/// How near to its target a finished note must be.
pub const TOLERANCE_CENTS: RangeInclusive<f64> = 0.5..=50.0;
