//! What a build without the `device` feature has in place of devices.

use crate::{Device, Opened, Source};

pub(crate) fn list() -> Vec<Device> {
    Vec::new()
}

pub(crate) fn open<S: Source, T>(
    _: Option<&str>,
    _: impl Fn(f64) -> (S, T),
) -> Result<Opened<T>, String> {
    Err("this build leaves out the studio feature, and with it sound devices".into())
}
