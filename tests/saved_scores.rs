//! Scores that use the rest of the MIDI specification.
