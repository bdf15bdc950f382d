//! eigentone is a design studio for instruments.
//!
//! This crate is the `eigentone` command line. It offers no Rust interface.
