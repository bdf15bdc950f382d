//! The nine tables, and the blocks of model space and paper space.

use super::skeleton::Skeleton;
use super::writer::{Handle, Writer};
use crate::shop::{Layer, PointMm};

const DEFAULT_LINE_WEIGHT: i8 = -3;

/// A table that is being written.
struct Table<'a> {
    file: &'a mut Writer,
    kind: &'static str,
    handle: Handle,
}

impl Table<'_> {
    fn entry_with_handle(&mut self, handle: Handle, subclass: &str, name: &str) -> &mut Writer {
        let entry = self.file.object(self.kind, handle, self.handle);
        entry.subclass("AcDbSymbolTableRecord").subclass(subclass).pair(2, name)
    }

    fn entry(&mut self, subclass: &str, name: &str) -> &mut Writer {
        let handle = self.file.new_handle();
        self.entry_with_handle(handle, subclass, name).pair(70, 0)
    }
}

fn table(
    file: &mut Writer,
    kind: &'static str,
    count: usize,
    write_entries: impl FnOnce(&mut Table<'_>),
) {
    let handle = file.new_handle();
    file.pair(0, "TABLE").pair(2, kind).pair(5, handle).pair(330, Handle::NONE);
    file.subclass("AcDbSymbolTable").pair(70, count);
    if kind == "DIMSTYLE" {
        file.subclass("AcDbDimStyleTable");
    }
    write_entries(&mut Table { file, kind, handle });
    file.pair(0, "ENDTAB");
}

pub(super) fn write_tables(file: &mut Writer, skeleton: &Skeleton, bounds: [PointMm; 2]) {
    table(file, "VPORT", 1, |table| {
        write_view(table.entry("AcDbViewportTableRecord", "*Active"), bounds)
    });
    table(file, "LTYPE", 3, |table| {
        for name in ["ByBlock", "ByLayer", "Continuous"] {
            let entry = table.entry("AcDbLinetypeTableRecord", name);
            entry.pair(3, "").pair(72, b'A').pair(73, 0).real(40, 0.0);
        }
    });
    table(file, "LAYER", 1 + Layer::ALL.len(), |table| {
        let layers = Layer::ALL.map(|layer| (layer.name(), layer.autocad_colour()));
        for (name, colour) in [("0", Layer::Cut.autocad_colour())].into_iter().chain(layers) {
            let entry =
                table.entry("AcDbLayerTableRecord", name).pair(62, colour).pair(6, "Continuous");
            entry.pair(370, DEFAULT_LINE_WEIGHT).pair(390, skeleton.plot_style);
        }
    });
    table(file, "STYLE", 1, |table| {
        let entry = table.entry("AcDbTextStyleTableRecord", "Standard");
        entry
            .real(40, 0.0)
            .real(41, 1.0)
            .real(50, 0.0)
            .pair(71, 0)
            .real(42, 2.5)
            .pair(3, "txt")
            .pair(4, "");
    });
    table(file, "VIEW", 0, |_| {});
    table(file, "UCS", 0, |_| {});
    table(file, "APPID", 1, |table| _ = table.entry("AcDbRegAppTableRecord", "ACAD"));
    table(file, "DIMSTYLE", 1, |table| _ = table.entry("AcDbDimStyleTableRecord", "Standard"));
    table(file, "BLOCK_RECORD", skeleton.spaces.len(), |table| {
        for space in &skeleton.spaces {
            let entry =
                table.entry_with_handle(space.record, "AcDbBlockTableRecord", space.block_name);
            entry.pair(340, space.layout).pair(70, 0).pair(280, 1).pair(281, 0);
        }
    });
}

/// The view from above that the drawing opens in, with all of it in sight.
fn write_view(entry: &mut Writer, [low, high]: [PointMm; 2]) {
    entry.flat_point(10, [0.0; 2]).flat_point(11, [1.0; 2]);
    entry.flat_point(12, [0, 1].map(|axis| f64::midpoint(low[axis], high[axis])));
    // The snap's origin and spacing, and the grid's spacing.
    entry.flat_point(13, [0.0; 2]).flat_point(14, [1.0; 2]).flat_point(15, [10.0; 2]);
    entry.up(16).point(17, [0.0; 2]);
    // The view's height, its width over its height, and the lens.
    entry.real(40, 1.1 * (high[0] - low[0]).max(high[1] - low[1])).real(41, 1.5).real(42, 50.0);
}

pub(super) fn write_blocks(file: &mut Writer, skeleton: &Skeleton) {
    for space in &skeleton.spaces {
        file.new_object("BLOCK", space.record).subclass("AcDbEntity").pair(8, "0");
        file.subclass("AcDbBlockBegin").pair(2, space.block_name).pair(70, 0).point(10, [0.0; 2]);
        file.pair(3, space.block_name).pair(1, "");
        file.new_object("ENDBLK", space.record)
            .subclass("AcDbEntity")
            .pair(8, "0")
            .subclass("AcDbBlockEnd");
    }
}
