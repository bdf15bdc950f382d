//! Group codes, their values, and handles.

use std::fmt::{self, Display};

use crate::shop::PointMm;

/// The number by which one object refers to another.
#[derive(Debug, Clone, Copy)]
pub(super) struct Handle(u64);

#[derive(Default)]
pub(super) struct Writer {
    text: String,
    handles: u64,
}

impl Handle {
    /// The owner of what has no owner.
    pub(super) const NONE: Self = Self(0);
}

impl Display for Handle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:X}", self.0)
    }
}

impl Writer {
    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn new_handle(&mut self) -> Handle {
        self.handles += 1;
        Handle(self.handles)
    }

    /// Writes a group code and its value, which holds no line end.
    pub(super) fn pair(&mut self, code: u16, value: impl Display) -> &mut Self {
        self.text += &format!("{code:3}\r\n{value}\r\n");
        self
    }

    /// Writes a real number with every digit, and with a point or an exponent.
    pub(super) fn real(&mut self, code: u16, value: f64) -> &mut Self {
        self.pair(code, format_args!("{:?}", value + 0.0))
    }

    /// A point that has no z.
    pub(super) fn flat_point(&mut self, code: u16, [x, y]: PointMm) -> &mut Self {
        self.real(code, x).real(code + 10, y)
    }

    /// A point at z = 0.
    pub(super) fn point(&mut self, code: u16, place: PointMm) -> &mut Self {
        self.flat_point(code, place).real(code + 20, 0.0)
    }

    /// The direction +z.
    pub(super) fn up(&mut self, code: u16) -> &mut Self {
        self.flat_point(code, [0.0; 2]).real(code + 20, 1.0)
    }

    pub(super) fn subclass(&mut self, name: &str) -> &mut Self {
        self.pair(100, name)
    }

    /// Starts an object whose handle has been given out already.
    pub(super) fn object(&mut self, kind: &str, handle: Handle, owner: Handle) -> &mut Self {
        // In a dimension style, code 5 is a setting.
        let handle_code = if kind == "DIMSTYLE" { 105 } else { 5 };
        self.pair(0, kind).pair(handle_code, handle).pair(330, owner)
    }

    /// Starts an object that nothing refers to.
    pub(super) fn new_object(&mut self, kind: &str, owner: Handle) -> &mut Self {
        let handle = self.new_handle();
        self.object(kind, handle, owner)
    }

    pub(super) fn section(&mut self, name: &str, write_contents: impl FnOnce(&mut Self)) {
        self.pair(0, "SECTION").pair(2, name);
        write_contents(self);
        self.pair(0, "ENDSEC");
    }
}
