//! NumPy arrays of shape (N, 2..3) or (T, N, 2..3), and arrays of records with named fields.
//!
//! `npyz` reads the header. The numbers are decoded here, because their type is known only at run
//! time and a block must be readable by itself.

use super::{
    columns::{Columns, Field, Names, Request},
    input::{BLOCK_BYTES, Input},
    rows::{Chunk, Cutter, Findings, Layout, Rows, Section},
};
use crate::formats::ReadError;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use std::{
    io::{self, Read},
    sync::Arc,
};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// One number in each row.
struct Slot {
    offset: usize,
    size: usize,
    decode: fn(&[u8]) -> f64,
}

impl Slot {
    fn new(dtype: &DType, offset: usize) -> Result<Self, ReadError> {
        let unreadable = || {
            let dtype = dtype.descr();
            ReadError::new(format!("cannot read the type {dtype}; save array.astype('float32')"))
        };
        let DType::Plain(kind) = dtype else { return Err(unreadable()) };
        macro_rules! decoder {
            ($number:ty) => {
                if kind.endianness() == Endianness::Big {
                    |bytes| {
                        bytes.first_chunk().map_or(0.0, |&it| <$number>::from_be_bytes(it) as f64)
                    }
                } else {
                    |bytes| {
                        bytes.first_chunk().map_or(0.0, |&it| <$number>::from_le_bytes(it) as f64)
                    }
                }
            };
        }
        let decode: fn(&[u8]) -> f64 = match (kind.type_char(), kind.size_field()) {
            (TypeChar::Float, 4) => decoder!(f32),
            (TypeChar::Float, 8) => decoder!(f64),
            (TypeChar::Int, 1) => decoder!(i8),
            (TypeChar::Int, 2) => decoder!(i16),
            (TypeChar::Int, 4) => decoder!(i32),
            (TypeChar::Int, 8) => decoder!(i64),
            (TypeChar::Uint | TypeChar::Bool, 1) => decoder!(u8),
            (TypeChar::Uint, 2) => decoder!(u16),
            (TypeChar::Uint, 4) => decoder!(u32),
            (TypeChar::Uint, 8) => decoder!(u64),
            _ => return Err(unreadable()),
        };
        Ok(Self { offset, size: kind.size_field() as usize, decode })
    }

    fn value(&self, row: &[u8]) -> f64 {
        (self.decode)(row.get(self.offset..).unwrap_or_default())
    }
}

struct Array {
    columns: Columns,
    slots: Vec<Slot>,
    row_bytes: usize,
    /// `None` if there is no axis of time.
    rows_a_frame: Option<u64>,
}

pub(super) struct NpyCutter {
    input: Input,
    array: Arc<Array>,
    next_row: u64,
    rows: u64,
    opens: Option<Section>,
}

impl NpyCutter {
    pub fn new(mut input: Input, request: Request) -> Result<Self, ReadError> {
        let mut head = io::Cursor::new(input.peek(BLOCK_BYTES)?);
        let header = NpyHeader::from_reader(&mut head)
            .map_err(|cause| ReadError::new(format!("the .npy header is damaged: {cause}")))?;
        let header_bytes = head.position() as usize;
        input.skip(header_bytes);

        let wrong_shape = || {
            let shape: Vec<String> = header.shape().iter().map(u64::to_string).collect();
            ReadError::new(format!(
                "the array has shape ({}); save one of shape (N, 2), (N, 3), (T, N, 2) or \
                 (T, N, 3), with x, y and radius along the last axis",
                shape.join(", ")
            ))
        };
        let (fields, outer): (Vec<(String, DType)>, _) = match (header.dtype(), header.shape()) {
            (DType::Record(fields), outer) => {
                (fields.into_iter().map(|field| (field.name, field.dtype)).collect(), outer)
            }
            (dtype, &[ref outer @ .., width @ (2 | 3)]) => {
                // The third column is no radius once the user wants it as a coordinate.
                let third = if request.options.axes.is_some() { "z" } else { "radius" };
                let names = ["x", "y", third].into_iter().take(width as usize);
                (names.map(|name| (name.into(), dtype.clone())).collect(), outer)
            }
            _ => return Err(wrong_shape()),
        };
        let (rows, rows_a_frame) = match *outer {
            [rows] => (rows, None),
            [frames, rows] => (frames.checked_mul(rows).ok_or_else(wrong_shape)?, Some(rows)),
            _ => return Err(wrong_shape()),
        };
        let (mut slots, mut row_bytes) = (Vec::new(), 0);
        for (_, dtype) in &fields {
            let slot = Slot::new(dtype, row_bytes)?;
            row_bytes += slot.size;
            slots.push(slot);
        }
        let names = Names::new(fields.into_iter().map(|(name, _)| name).collect(), false);
        let columns = Columns::find(names, request, |_| false)?;
        if let Some(column) = columns.colors {
            return Err(columns.bad_value(column, "holds numbers, not colours"));
        }
        if header.order() == Order::Fortran && rows > 0 {
            let element_bytes = header.dtype().num_bytes().unwrap_or(row_bytes);
            input = Input::new(io::Cursor::new(to_c_order(input, &header, element_bytes)?), None);
        }
        let rows_said = columns.numbers[Field::Frame].map_or(rows_a_frame.or(Some(rows)), |_| None);
        let opens = Some(Section { rows_a_frame: rows_said, ..Section::default() });
        let array = Arc::new(Array { columns, slots, row_bytes, rows_a_frame });
        Ok(Self { input, array, next_row: 0, rows, opens })
    }
}

/// A transposed array is saved with its first axis running fastest.
fn to_c_order(input: Input, header: &NpyHeader, size: usize) -> Result<Vec<u8>, ReadError> {
    let mut stored = Vec::new();
    input.into_reader().read_to_end(&mut stored)?;
    let elements = header.shape().iter().try_fold(1_u64, |all, &axis| all.checked_mul(axis));
    if elements.is_none_or(|elements| elements > (stored.len() / size) as u64) {
        return Err(ReadError::new("the array is cut off; save it again"));
    }
    let axis = |index: usize| header.shape().get(index).map_or(1, |&length| length as usize);
    let mut ordered = Vec::with_capacity(stored.len());
    for i in 0..axis(0) {
        for j in 0..axis(1) {
            for k in 0..axis(2) {
                let element = i + axis(0) * (j + axis(1) * k);
                ordered.extend_from_slice(&stored[element * size..][..size]);
            }
        }
    }
    Ok(ordered)
}

impl Cutter for NpyCutter {
    fn next(&mut self) -> Result<Option<Chunk>, ReadError> {
        let row_bytes = self.array.row_bytes;
        let wanted = (self.rows - self.next_row).min((BLOCK_BYTES / row_bytes).max(1) as u64);
        let rows = self.input.peek(wanted as usize * row_bytes)?.len() / row_bytes;
        if rows == 0 && self.opens.is_none() {
            return Ok(None);
        }
        let layout = Arc::new(Slab { array: self.array.clone(), first_row: self.next_row });
        self.next_row += rows as u64;
        Ok(Some(Chunk {
            taken: self.input.take(rows * row_bytes),
            layout,
            opens: self.opens.take(),
        }))
    }

    fn cut_off(&self) -> bool {
        self.next_row < self.rows
    }
}

/// Some rows of an array.
struct Slab {
    array: Arc<Array>,
    first_row: u64,
}

impl Slab {
    fn bad_value(&self, row: u64, column: usize, value: f64, objection: &str) -> ReadError {
        let index = match self.array.rows_a_frame {
            Some(count) => format!("{}, {}", row / count, row % count),
            None => row.to_string(),
        };
        self.array.columns.bad_value(column, &format!("at [{index}] is {value}, {objection}"))
    }
}

impl Layout for Slab {
    fn columns(&self) -> &Columns {
        &self.array.columns
    }

    fn parse(&self, bytes: &[u8], _line: u64) -> Result<(Rows, Findings), ReadError> {
        let Array { columns, slots, row_bytes, rows_a_frame } = &*self.array;
        let read: Vec<_> = columns
            .fields()
            .filter_map(|(field, at)| Some((field, at, columns.rule(at)?)))
            .collect();
        let mut rows = Rows::with_capacity(columns, bytes.len() / row_bytes);
        let mut findings = Findings::default();
        let mut labels = std::collections::HashMap::new();
        'rows: for (index, row) in bytes.chunks_exact(*row_bytes).enumerate() {
            let number = self.first_row + index as u64;
            for (field, column, rule) in &read {
                let value = slots[*column].value(row);
                if let Some(objection) = rule.objection(value) {
                    findings.bad_row(self.bad_value(number, *column, value, objection), columns)?;
                    rows.numbers.0.iter_mut().for_each(|it| it.truncate(rows.starts.len()));
                    continue 'rows;
                }
                rows.numbers[*field].push(value);
            }
            rows.starts.push((index * row_bytes) as u32);
            if let (Some(count), None) = (rows_a_frame, columns.numbers[Field::Frame]) {
                rows.numbers[Field::Frame].push((number / count) as f64);
            }
            if let Some(column) = columns.labels {
                let label = slots[column].value(row);
                let index = labels.entry(label.to_bits()).or_insert_with(|| {
                    rows.labels.push(label.to_string());
                    rows.labels.len() - 1
                });
                rows.numbers[Field::Value].push(*index as f64);
            }
        }
        Ok((rows, findings))
    }

    fn cells(&self, bytes: &[u8]) -> Vec<String> {
        let cell = |slot: &Slot| match slot.value(bytes) {
            // As an f64, the f32 nearest to 0.1 would show as 0.10000000149011612.
            value if slot.size == 4 && value.fract() != 0.0 => (value as f32).to_string(),
            value => value.to_string(),
        };
        self.array.slots.iter().map(cell).collect()
    }
}
