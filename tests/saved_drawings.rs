//! Drawings as people save them.
