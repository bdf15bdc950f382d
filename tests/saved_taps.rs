//! Recordings as people save them, and what `calibrate` makes of real wood.
