//! A drawing as DXF of release 2007, the first whose text is UTF-8.
//!
//! AutoCAD discards a drawing that lacks any of the sections, tables and entries written here, or
//! in which an object has no handle or no owner.

mod entities;
mod objects;
mod skeleton;
mod tables;
mod writer;

use std::io::{self, Write};

use skeleton::{Skeleton, Space};
use writer::{Handle, Writer};

use super::ShopDrawing;
use super::figure::{Layer, PointMm};

impl ShopDrawing {
    /// Writes the drawing as DXF. The same design gives the same bytes.
    pub fn write_dxf(&self, sink: &mut impl Write) -> io::Result<()> {
        let sheet = self.sheet();
        let mut body = Writer::default();
        let spaces = [("*Model_Space", "Model"), ("*Paper_Space", "Layout1")].map(
            |(block_name, layout_name)| Space {
                block_name,
                layout_name,
                record: body.new_handle(),
                layout: body.new_handle(),
            },
        );
        let skeleton = Skeleton { spaces, plot_style: body.new_handle() };
        body.section("CLASSES", objects::write_classes);
        body.section("TABLES", |file| tables::write_tables(file, &skeleton, sheet.bounds()));
        body.section("BLOCKS", |file| tables::write_blocks(file, &skeleton));
        body.section("ENTITIES", |file| {
            for layer in Layer::ALL {
                sheet
                    .on(layer)
                    .for_each(|mark| entities::write(file, mark, layer, skeleton.spaces[0].record));
            }
        });
        body.section("OBJECTS", |file| objects::write_objects(file, &skeleton, sheet.bounds()));
        body.pair(0, "EOF");

        // The header comes first, but holds the first handle that is not in use.
        let mut header = Writer::default();
        header.section("HEADER", |file| write_header(file, body.new_handle(), sheet.bounds()));
        sink.write_all(header.text().as_bytes())?;
        sink.write_all(body.text().as_bytes())
    }
}

fn write_header(file: &mut Writer, unused_handle: Handle, [low, high]: [PointMm; 2]) {
    const MILLIMETRES: u8 = 4;
    const METRIC: u8 = 1;
    file.pair(9, "$ACADVER").pair(1, "AC1021");
    file.pair(9, "$DWGCODEPAGE").pair(3, "ANSI_1252");
    file.pair(9, "$INSBASE").point(10, [0.0; 2]);
    file.pair(9, "$EXTMIN").point(10, low);
    file.pair(9, "$EXTMAX").point(10, high);
    file.pair(9, "$INSUNITS").pair(70, MILLIMETRES);
    file.pair(9, "$MEASUREMENT").pair(70, METRIC);
    file.pair(9, "$HANDSEED").pair(5, unused_handle);
}
