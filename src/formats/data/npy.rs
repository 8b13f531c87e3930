//! NumPy arrays of shape (N, 2..3) or (T, N, 2..3), and arrays of records with named fields.
//!
//! Arrays that were saved to one file, one after another, are frames.

use super::{
    Axes, ReadOptions,
    dtype::{self, Content, Slot, add_slots},
    field::{Field, Rule},
    input::{BLOCK_BYTES, Input},
    names::{Dialect, Names},
    roles::{Request, Roles},
    rows::{Chunk, Cutter, Findings, Labels, Layout, Rows, Section, Span},
    sample::{SAMPLE_ROWS, Sample},
};
use crate::formats::{ReadError, read_error::excerpt};
use npyz::{DType, NpyHeader, Order};
use std::{io, sync::Arc};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// How an array's rows are stored, and what they are for.
struct Array {
    roles: Roles,
    slots: Vec<Slot>,
    shape: Shape,
    /// The same array with its third column as z, if that is only guessed to be the radius.
    with_z: Option<Arc<Array>>,
}

#[derive(Clone, Copy)]
struct Shape {
    rows: u64,
    row_bytes: usize,
    /// `None` if there is no axis of time.
    rows_a_frame: Option<u64>,
}

impl Shape {
    fn of(header: &NpyHeader) -> Result<Self, ReadError> {
        let shape = || {
            let (width, outer) = match (header.dtype(), header.shape()) {
                (DType::Record(_), outer) => (1, outer),
                (_, &[ref outer @ .., width @ (2 | 3)]) => (width as usize, outer),
                _ => return None,
            };
            let (rows, rows_a_frame) = match *outer {
                [rows] => (rows, None),
                [frames, rows] => (frames.checked_mul(rows)?, Some(rows)),
                _ => return None,
            };
            let row_bytes = header.dtype().num_bytes()?.checked_mul(width).filter(|&it| it > 0)?;
            isize::try_from(rows.max(1).checked_mul(row_bytes as u64)?).ok()?;
            Some(Self { rows, row_bytes, rows_a_frame })
        };
        shape().ok_or_else(|| {
            let shape: Vec<String> = header.shape().iter().map(u64::to_string).collect();
            ReadError::new(format!(
                "the array has shape ({}); save one of shape (N, 2), (N, 3), (T, N, 2) or \
                 (T, N, 3), with x, y and radius along the last axis",
                excerpt(&shape.join(", "))
            ))
        })
    }
}

/// What the options say that a plain array's third column is, if they say.
fn third_name(options: &ReadOptions) -> Option<&'static str> {
    let is_chosen = |name: &&str| options.choices().any(|it| it.eq_ignore_ascii_case(name));
    let chosen = ["z", "radius", "c3"].into_iter().find(is_chosen);
    match chosen {
        _ if options.axes.is_some() => Some("z"),
        None if options.size.is_some() => Some("z"),
        chosen => chosen,
    }
}

impl Array {
    /// `data` starts with the first rows.
    fn new(dtype: &DType, shape: Shape, data: &[u8], request: Request) -> Result<Self, ReadError> {
        let mut slots = Vec::new();
        let third = third_name(request.options);
        let is_plain = !matches!(dtype, DType::Record(_));
        let names: &[&str] = if is_plain { &["x", "y", third.unwrap_or("radius")] } else { &[""] };
        let item_bytes = dtype.num_bytes().unwrap_or(shape.row_bytes);
        for (name, offset) in names.iter().zip((0..shape.row_bytes).step_by(item_bytes)) {
            add_slots(name, dtype, offset, &mut slots);
        }

        let first_rows = data.chunks_exact(shape.row_bytes).take(SAMPLE_ROWS);
        let texts: Vec<Vec<String>> = first_rows.map(|row| texts_of(&slots, row)).collect();
        let sample =
            Sample(texts.iter().map(|it| it.iter().map(String::as_bytes).collect()).collect());
        let names = Names::new(slots.iter().map(|it| it.name.clone()).collect(), Dialect::Common);
        let mut roles = Roles::find(names, &sample, request)?;
        check_types(&roles, &slots)?;

        let mut with_z = None;
        if is_plain && slots.len() == 3 && third.is_none() {
            roles.size_is_guess = true;
            let options = &ReadOptions { axes: Some(Axes::default()), ..request.options.clone() };
            with_z = Some(Arc::new(Self::new(dtype, shape, data, Request { options, ..request })?));
        }
        Ok(Self { roles, slots, shape, with_z })
    }
}

fn texts_of(slots: &[Slot], row: &[u8]) -> Vec<String> {
    slots.iter().map(|slot| slot.text(row)).collect()
}

/// Only the fields that are used must be of a type that suits them.
fn check_types(roles: &Roles, slots: &[Slot]) -> Result<(), ReadError> {
    for (column, slot) in slots.iter().enumerate() {
        let wants_numbers = roles.rule(column).is_some();
        let wants_colors = roles.colors() == Some(column);
        let is_used = wants_numbers || wants_colors || roles.labels() == Some(column);
        let problem = match &slot.content {
            Content::Unreadable(dtype) if is_used => {
                &format!("has the type {dtype}, which is not read; save it as float32")
            }
            Content::Text(_) if wants_numbers => "holds text, not numbers",
            Content::Number(_) if wants_colors => "holds numbers, not colours",
            _ => continue,
        };
        return Err(roles.bad_value(column, problem));
    }
    Ok(())
}

pub(super) struct NpyCutter<'a> {
    input: Input,
    request: Request<'a>,
    /// The array that is being read.
    open: Option<OpenArray>,
    cut_off: bool,
}

struct OpenArray {
    /// Appended arrays mostly repeat it, and parsing it costs more than a small frame does.
    header_bytes: Vec<u8>,
    header: Arc<NpyHeader>,
    array: Arc<Array>,
    next_row: u64,
    /// The rows in C order, if the file has them in Fortran's.
    reordered: Option<Input>,
}

impl<'a> NpyCutter<'a> {
    pub fn new(input: Input, request: Request<'a>) -> Self {
        Self { input, request, open: None, cut_off: false }
    }

    /// `None` if no array follows.
    fn open_array(&mut self) -> Result<Option<OpenArray>, ReadError> {
        let preamble = self.input.peek(dtype::PREAMBLE_BYTES)?;
        if preamble.is_empty() || !(preamble.starts_with(MAGIC) || MAGIC.starts_with(preamble)) {
            return Ok(None);
        }
        let length = dtype::header_length(preamble)?;
        let header_bytes = self.input.peek(length.unwrap_or(0))?.to_vec();
        if length != Some(header_bytes.len()) {
            self.cut_off = true;
            return Ok(None);
        }
        self.input.skip(header_bytes.len());
        let same = self.open.take().filter(|last| last.header_bytes == header_bytes);
        let header = match &same {
            Some(last) => last.header.clone(),
            None => Arc::new(dtype::read_header(&header_bytes)?),
        };
        let shape = Shape::of(&header)?;
        let mut reordered = None;
        if header.order() == Order::Fortran && shape.rows > 0 {
            reordered = Some(in_c_order(&mut self.input, &header, shape)?);
        }
        let array = match same {
            Some(last) => last.array,
            None => {
                let sample_bytes = (shape.rows as usize * shape.row_bytes).min(BLOCK_BYTES);
                let data = reordered.as_mut().unwrap_or(&mut self.input).peek(sample_bytes)?;
                Arc::new(Array::new(&header.dtype(), shape, data, self.request)?)
            }
        };
        Ok(Some(OpenArray { header_bytes, header, array, next_row: 0, reordered }))
    }
}

/// A transposed array is saved with its first axis running fastest.
fn in_c_order(input: &mut Input, header: &NpyHeader, shape: Shape) -> Result<Input, ReadError> {
    let length = shape.rows as usize * shape.row_bytes;
    let stored = input.peek(length)?;
    if stored.len() < length {
        return Err(ReadError::new("the array is cut off; save it again"));
    }
    let axis = |index: usize| header.shape().get(index).map_or(1, |&length| length as usize);
    let size = length / (axis(0) * axis(1) * axis(2));
    let mut ordered = Vec::with_capacity(length);
    for i in 0..axis(0) {
        for j in 0..axis(1) {
            for k in 0..axis(2) {
                let element = i + axis(0) * (j + axis(1) * k);
                ordered.extend_from_slice(&stored[element * size..][..size]);
            }
        }
    }
    input.skip(length);
    Ok(Input::new(io::Cursor::new(ordered), None))
}

impl Cutter for NpyCutter<'_> {
    fn next(&mut self) -> Result<Option<Chunk>, ReadError> {
        let opens = self.open.as_ref().is_none_or(|it| it.next_row == it.array.shape.rows);
        if opens {
            let lead = if self.open.is_some() { "after the first array: " } else { "" };
            let next = self.open_array();
            self.open =
                next.map_err(|it| ReadError { problem: format!("{lead}{}", it.problem), ..it })?;
        }
        let Some(OpenArray { array, next_row, reordered, .. }) = &mut self.open else {
            return Ok(None);
        };
        let Shape { rows: all_rows, row_bytes, rows_a_frame } = array.shape;
        let input = reordered.as_mut().unwrap_or(&mut self.input);
        let wanted = (all_rows - *next_row).min((BLOCK_BYTES / row_bytes).max(1) as u64);
        let rows = input.peek(wanted as usize * row_bytes)?.len() / row_bytes;
        if rows == 0 && !opens {
            self.cut_off = true;
            return Ok(None);
        }
        let has_frame_field = array.roles.numbers[Field::Frame].is_some();
        let rows_a_frame = (!has_frame_field).then_some(rows_a_frame.unwrap_or(all_rows));
        let layout = Arc::new(Slab { array: array.clone(), first_row: *next_row });
        *next_row += rows as u64;
        let opens = opens.then_some(Section::Array { rows_a_frame });
        Ok(Some(Chunk { taken: input.take(rows * row_bytes), layout, opens }))
    }

    fn cut_off(&self) -> bool {
        self.cut_off
    }
}

/// Some rows of an array.
struct Slab {
    array: Arc<Array>,
    first_row: u64,
}

impl Slab {
    /// Adds the row's numbers and colour, or returns the column that is bad, and why.
    #[inline]
    fn read_row(
        &self,
        row: &[u8],
        reads: &[(Field, usize, Rule)],
        rows: &mut Rows,
    ) -> Result<(), (usize, &'static str)> {
        let Array { roles, slots, .. } = &*self.array;
        for (field, column, rule) in reads {
            let value = rule.check(slots[*column].number(row)).map_err(|why| (*column, why))?;
            rows.numbers[*field].push(value);
        }
        if let Some(column) = roles.colors() {
            let color = slots[column].text(row).parse();
            rows.colors.push(color.map_err(|_| (column, "which is not a colour"))?);
        }
        Ok(())
    }

    fn bad_value(&self, number: u64, row: &[u8], column: usize, objection: &str) -> ReadError {
        let index = match self.array.shape.rows_a_frame {
            Some(count) => format!("{}, {}", number / count, number % count),
            None => number.to_string(),
        };
        let value = excerpt(&self.array.slots[column].text(row));
        self.array.roles.bad_value(column, &format!("at [{index}] is {value}, {objection}"))
    }
}

impl Layout for Slab {
    fn roles(&self) -> &Roles {
        &self.array.roles
    }

    fn parse(&self, bytes: &[u8], _line: u64) -> Result<(Rows, Findings), ReadError> {
        let Array { roles, slots, shape, .. } = &*self.array;
        let reads = roles.fields().filter_map(|(field, at)| Some((field, at, roles.rule(at)?)));
        let reads: Vec<_> = reads.collect();
        let rows_a_frame = shape.rows_a_frame.filter(|_| roles.numbers[Field::Frame].is_none());
        let mut rows = Rows::with_capacity(roles, bytes.len() / shape.row_bytes);
        let mut findings = Findings::default();
        let mut labels = Labels::default();
        for (index, row) in bytes.chunks_exact(shape.row_bytes).enumerate() {
            let number = self.first_row + index as u64;
            if let Err((column, objection)) = self.read_row(row, &reads, &mut rows) {
                findings.bad_row(self.bad_value(number, row, column, objection), roles)?;
                rows.numbers.0.iter_mut().for_each(|it| it.truncate(rows.starts.len()));
                continue;
            }
            rows.starts.push((index * shape.row_bytes) as u32);
            if let Some(count) = rows_a_frame {
                rows.numbers[Field::Frame].push((number / count) as f64);
            }
            if let Some(slot) = roles.labels().map(|column| &slots[column]) {
                rows.numbers[Field::Value]
                    .push(labels.index_of(slot.bytes(row), || slot.text(row)));
            }
        }
        rows.labels = labels.texts;
        if roles.size_is_guess {
            findings.guessed_sizes = Span::of_column(&rows.numbers[Field::Radius]);
        }
        Ok((rows, findings))
    }

    fn cells(&self, bytes: &[u8]) -> Vec<String> {
        texts_of(&self.array.slots, bytes)
    }

    fn with_sizes_as_z(&self) -> Option<Arc<dyn Layout>> {
        Some(Arc::new(Self { array: self.array.with_z.clone()?, first_row: self.first_row }))
    }
}
