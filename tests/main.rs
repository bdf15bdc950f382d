//! The built program, used as a person or a script would use it.

mod air;
mod any_shape;
mod as_cut;
mod at_scale;

#[cfg(all(target_os = "linux", feature = "studio"))]
mod aloud;
#[cfg(target_os = "linux")]
mod backends;
mod bad_input;
mod beyond;
mod bodies;
mod controls;
mod cutting;
mod driving;
mod ensembles;
mod exported_sound;
mod folder;
mod json_keys;
mod kept_work;
mod library;
mod lifelike;
mod listening;
mod live_taps;
mod main_job;
mod making;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod mishaps;
mod named_modes;
mod pitfalls;
mod playing;
mod processing;
mod projects;
mod real_piece;
#[cfg(unix)]
mod reference;
mod remaking;
mod saved_drawings;
mod saved_scores;
mod saved_taps;
mod scenes;
mod shop;
mod striking;
mod touching;
mod tuning;
mod workshop;
