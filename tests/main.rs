//! The built program, used as a person or a script would use it.

mod bad_input;
mod bodies;
mod folder;
mod listening;
mod main_job;
mod playing;
mod striking;
