//! The header of a `.npy` array, and the types of its fields.
//!
//! `npyz` reads the header. The values are decoded here, because their type is known only at run
//! time and a block must be readable by itself.

use crate::formats::{ReadError, read_error::excerpt};
use npyz::{DType, Endianness, NpyHeader, TypeChar, TypeStr};

/// The magic, the version and the longest form of the header's length.
pub(super) const PREAMBLE_BYTES: usize = 12;
const MOST_HEADER_BYTES: usize = 64 << 10;
/// Enough for records in records. The time that `npyz` takes doubles with each level.
const MOST_NESTING: usize = 6;
/// A field that is an array of up to this length, such as a position, is so many columns.
const MOST_COMPONENTS: u64 = 4;

/// The length of the whole header that starts with `preamble`, or `None` if that is cut off.
pub(super) fn header_length(preamble: &[u8]) -> Result<Option<usize>, ReadError> {
    let length = match *preamble {
        [_, _, _, _, _, _, 1, _, low, high, ..] => {
            10 + usize::from(u16::from_le_bytes([low, high]))
        }
        [_, _, _, _, _, _, _, _, a, b, c, d] => 12 + u32::from_le_bytes([a, b, c, d]) as usize,
        _ => return Ok(None),
    };
    if length > MOST_HEADER_BYTES {
        let most = MOST_HEADER_BYTES >> 10;
        return Err(ReadError::new(format!(
            "the .npy header is over {most} KiB; save fewer fields"
        )));
    }
    Ok(Some(length))
}

pub(super) fn read_header(bytes: &[u8]) -> Result<NpyHeader, ReadError> {
    let preamble = if bytes.get(6) == Some(&1) { 10 } else { PREAMBLE_BYTES };
    if nesting(&bytes[preamble..]) > MOST_NESTING {
        return Err(ReadError::new("the .npy header is nested too deeply; save a plain array"));
    }
    let header = NpyHeader::from_reader(bytes).map_err(|cause| {
        ReadError::new(format!("the .npy header is damaged: {}", excerpt(&cause.to_string())))
    })?;
    if header.dtype().uses_pickled_array() {
        let problem = "the array holds Python objects; save array.astype('float64')";
        return Err(ReadError::new(problem));
    }
    Ok(header)
}

/// How deep the brackets of a Python literal go.
fn nesting(literal: &[u8]) -> usize {
    let (mut depth, mut deepest, mut quote) = (0_usize, 0, None);
    let mut bytes = literal.iter();
    while let Some(&byte) = bytes.next() {
        match (quote, byte) {
            (Some(_), b'\\') => _ = bytes.next(),
            (Some(opener), _) if byte == opener => quote = None,
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// One value in each row.
pub(super) struct Slot {
    pub name: String,
    offset: usize,
    size: usize,
    pub content: Content,
}

pub(super) enum Content {
    Number(fn(&[u8]) -> f64),
    Text(fn(&[u8]) -> String),
    /// With the type as NumPy writes it. This matters only if the field is used.
    Unreadable(String),
}

/// Adds the slots of a field that starts at `offset`. The type's size must fit in a `usize`.
pub(super) fn add_slots(name: &str, dtype: &DType, mut offset: usize, slots: &mut Vec<Slot>) {
    let size = dtype.num_bytes().unwrap_or(0);
    let mut add_part = |part: &str, dtype: &DType| {
        add_slots([name, part].join(".").trim_start_matches('.'), dtype, offset, slots);
        offset += dtype.num_bytes().unwrap_or(0);
    };
    let content = match dtype {
        DType::Record(fields) => {
            return fields.iter().for_each(|field| add_part(&field.name, &field.dtype));
        }
        DType::Array(length @ ..=MOST_COMPONENTS, item) if matches!(**item, DType::Plain(_)) => {
            return (0..*length).for_each(|index| add_part(&index.to_string(), item));
        }
        // Padding has no name.
        _ if name.is_empty() || name.ends_with('.') => return,
        DType::Plain(kind) => content_of(kind),
        DType::Array(..) => None,
    };
    let content = content.unwrap_or_else(|| Content::Unreadable(excerpt(&dtype.descr())));
    slots.push(Slot { name: name.into(), offset, size, content });
}

fn content_of(kind: &TypeStr) -> Option<Content> {
    let is_big_endian = kind.endianness() == Endianness::Big;
    macro_rules! number {
        ($type:ty) => {
            Content::Number(if is_big_endian {
                |bytes| bytes.first_chunk().map_or(0.0, |&it| <$type>::from_be_bytes(it) as f64)
            } else {
                |bytes| bytes.first_chunk().map_or(0.0, |&it| <$type>::from_le_bytes(it) as f64)
            })
        };
    }
    Some(match (kind.type_char(), kind.size_field()) {
        (TypeChar::Float, 4) => number!(f32),
        (TypeChar::Float, 8) => number!(f64),
        (TypeChar::Int, 1) => number!(i8),
        (TypeChar::Int, 2) => number!(i16),
        (TypeChar::Int, 4) => number!(i32),
        (TypeChar::Int, 8) => number!(i64),
        (TypeChar::Uint | TypeChar::Bool, 1) => number!(u8),
        (TypeChar::Uint, 2) => number!(u16),
        (TypeChar::Uint, 4) => number!(u32),
        (TypeChar::Uint, 8) => number!(u64),
        (TypeChar::ByteStr, _) => Content::Text(|bytes| String::from_utf8_lossy(bytes).into()),
        (TypeChar::UnicodeStr, _) if !is_big_endian => Content::Text(|bytes| {
            let codes = bytes.as_chunks().0.iter().map(|&code| u32::from_le_bytes(code));
            codes.filter_map(char::from_u32).collect()
        }),
        _ => return None,
    })
}

impl Slot {
    pub fn bytes<'a>(&self, row: &'a [u8]) -> &'a [u8] {
        row.get(self.offset..self.offset + self.size).unwrap_or_default()
    }

    /// NaN if the slot holds no numbers.
    #[inline]
    pub fn number(&self, row: &[u8]) -> f64 {
        if let Content::Number(decode) = self.content { decode(self.bytes(row)) } else { f64::NAN }
    }

    pub fn text(&self, row: &[u8]) -> String {
        match &self.content {
            Content::Number(_) => match self.number(row) {
                // As an f64, the f32 nearest to 0.1 would show as 0.10000000149011612.
                value if self.size == 4 && value.fract() != 0.0 => (value as f32).to_string(),
                value => value.to_string(),
            },
            Content::Text(decode) => decode(self.bytes(row)).trim_end_matches('\0').into(),
            Content::Unreadable(dtype) => dtype.clone(),
        }
    }
}
