//! LAMMPS text dumps: for each step some `ITEM:` lines, then a table of atoms.

use super::{
    cells::{Delimiter, filled_lines},
    field::Field,
    input::{Input, line_ends},
    names::{Dialect, Names},
    number::NumberStyle,
    roles::{Request, Roles},
    rows::{Chunk, Cutter, Findings, Layout, Rows, Section},
    sample::Sample,
    table::Table,
};
use crate::formats::{ReadError, read_error::excerpt};
use glam::{DAffine3, DMat3, DVec3};
use memchr::memmem;
use std::sync::Arc;

const ITEM: &[u8] = b"ITEM:";
/// LAMMPS writes every row alike, and a series may have a file for each step.
const SAMPLE_ATOMS: usize = 16;

pub(super) fn is_dump(head: &[u8]) -> bool {
    filled_lines(head).take(8).any(|(_, line)| line.starts_with(ITEM))
}

pub(super) struct DumpCutter<'a> {
    input: Input,
    request: Request<'a>,
    /// The step whose atoms come next, or came last.
    atoms: Option<Arc<Atoms>>,
    in_atoms: bool,
    ends_in_items: bool,
}

/// The `ITEM:` lines of one step.
#[derive(Default)]
struct Items {
    timestep: Option<f64>,
    /// How many there are, and the line that says so.
    atoms: Option<u64>,
    atoms_line: u64,
    box_from_fractions: Option<DAffine3>,
    names: Vec<String>,
    length: usize,
}

impl<'a> DumpCutter<'a> {
    pub fn new(input: Input, request: Request<'a>) -> Self {
        Self { input, request, atoms: None, in_atoms: false, ends_in_items: false }
    }

    fn start_step(&mut self) -> Result<Option<Section>, ReadError> {
        let line = self.input.line;
        let text = self.input.peek_lines()?;
        let Some(items) = read_items(text, line)? else {
            self.ends_in_items = !text.trim_ascii().is_empty();
            let length = text.len();
            if self.input.peek(length + 1)?.len() > length {
                return Err(ReadError::new("no `ITEM: ATOMS` follows").on_line(line));
            }
            return Ok(None);
        };
        self.input.skip(items.length);
        let names_line = self.input.line - 1;
        let on_names = |error: ReadError| error.on_line(names_line);
        let table = match &self.atoms {
            Some(last) if last.roles().names.written().eq(&items.names) => last.table.clone(),
            _ => {
                let lines = filled_lines(self.input.peek_lines()?).map(|(_, line)| line);
                let atoms = lines.take_while(|line| !line.starts_with(ITEM)).take(SAMPLE_ATOMS);
                let sample = Sample::new(atoms, Delimiter::Spaces);
                let names = Names::new(items.names, Dialect::Lammps);
                let roles = Roles::find(names, &sample, self.request).map_err(on_names)?;
                Arc::new(Table::new(roles, Delimiter::Spaces, NumberStyle::PLAIN, Vec::new(), None))
            }
        };
        self.atoms = Some(Arc::new(Atoms::new(table, items.box_from_fractions).map_err(on_names)?));
        Ok(Some(Section::Step {
            timestep: items.timestep,
            atoms: items.atoms,
            line: items.atoms_line,
        }))
    }
}

impl Cutter for DumpCutter<'_> {
    fn next(&mut self) -> Result<Option<Chunk>, ReadError> {
        let opens = if self.in_atoms { None } else { self.start_step()? };
        let Some(layout) = self.atoms.clone().filter(|_| self.in_atoms || opens.is_some()) else {
            return Ok(None);
        };
        let text = self.input.peek_lines()?;
        let next_step = memmem::find(text, ITEM);
        let length = next_step.unwrap_or(text.len());
        self.in_atoms = next_step.is_none() && length > 0;
        Ok(Some(Chunk { taken: self.input.take(length), layout, opens }))
    }

    fn cut_off(&self) -> bool {
        self.ends_in_items || self.input.cut_off
    }
}

/// `None` if `text` ends before the names of the columns do.
fn read_items(text: &[u8], first_line: u64) -> Result<Option<Items>, ReadError> {
    let mut items = Items::default();
    let mut lines = filled_lines(text).filter(|(offset, line)| offset + line.len() < text.len());
    let line_at = |offset: usize| first_line + line_ends(&text[..offset]);
    while let Some((offset, line)) = lines.next() {
        let Some(item) = line.strip_prefix(ITEM) else { continue };
        let item = String::from_utf8_lossy(item);
        let mut numbers = |counts: &[usize]| {
            let Some((offset, line)) = lines.next() else { return Ok(None) };
            let cells = Delimiter::Spaces.split(line).into_iter();
            let numbers: Option<Vec<f64>> = cells
                .map(|cell| fast_float2::parse(cell).ok().filter(|it: &f64| it.abs() < 1e100))
                .collect();
            numbers.filter(|it| counts.contains(&it.len())).map(Some).ok_or_else(|| {
                let item = excerpt(&item);
                let problem = format!("this line does not hold the numbers of `ITEM:{item}`");
                ReadError::new(problem).on_line(line_at(offset))
            })
        };
        match item.split_whitespace().collect::<Vec<_>>()[..] {
            ["TIMESTEP"] => items.timestep = numbers(&[1])?.map(|step| step[0]),
            ["NUMBER", "OF", "ATOMS"] => {
                items.atoms = numbers(&[1])?.map(|count| count[0] as u64);
                items.atoms_line = line_at(offset) + 1;
            }
            ["BOX", "BOUNDS", ..] => {
                let mut row = || numbers(&[2, 3, 4]);
                let (Some(x), Some(y), Some(z)) = (row()?, row()?, row()?) else { return Ok(None) };
                items.box_from_fractions = Some(box_from_fractions([&x, &y, &z]));
            }
            ["ATOMS", ref names @ ..] => {
                items.names = names.iter().map(|&name| name.into()).collect();
                let end = offset + line.len();
                items.length = end + if text[end..].starts_with(b"\r\n") { 2 } else { 1 };
                return Ok(Some(items));
            }
            ["ENTRIES", ..] => {
                let problem =
                    "this dump lists entries, not atoms; use `dump atom` or `dump custom`";
                return Err(ReadError::new(problem).on_line(line_at(offset)));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// Reads the three lines of `ITEM: BOX BOUNDS`.
fn box_from_fractions(lines: [&[f64]; 3]) -> DAffine3 {
    if let [&[ax, ay, az, x], &[bx, by, bz, y], &[cx, cy, cz, z]] = lines {
        return DAffine3::from_cols_array(&[ax, ay, az, bx, by, bz, cx, cy, cz, x, y, z]);
    }
    // A tilted box is given by the upright box around it, and by the tilts xy, xz and yz.
    let [xy, xz, yz] = lines.map(|line| line.get(2).copied().unwrap_or(0.0));
    let leans = [DVec3::X * xy, DVec3::new(xz, yz, 0.0)];
    let overhang = |side: fn(DVec3, DVec3) -> DVec3| leans.map(|lean| side(lean, DVec3::ZERO));
    let low = DVec3::from(lines.map(|line| line[0])) - overhang(DVec3::min).iter().sum::<DVec3>();
    let high = DVec3::from(lines.map(|line| line[1])) - overhang(DVec3::max).iter().sum::<DVec3>();
    let edges =
        DMat3::from_diagonal(high - low) + DMat3::from_cols(DVec3::ZERO, leans[0], leans[1]);
    DAffine3::from_mat3_translation(edges, low)
}

/// The atoms of one step.
struct Atoms {
    table: Arc<Table>,
    /// For coordinates that are fractions of the box.
    unscale: Option<Box<DAffine3>>,
}

impl Atoms {
    fn new(table: Arc<Table>, box_from_fractions: Option<DAffine3>) -> Result<Self, ReadError> {
        let scaled = table.roles().scaled_axes();
        if scaled == [false; 3] {
            return Ok(Self { table, unscale: None });
        }
        let unscale = box_from_fractions.filter(|cell| {
            let known =
                |edge: usize, axis: usize| scaled[edge] || cell.matrix3.col(edge)[axis] == 0.0;
            (0..3).all(|axis| !scaled[axis] || (0..3).all(|edge| known(edge, axis)))
        });
        let problem = "scaled coordinates need `ITEM: BOX BOUNDS`, and in a tilted box all of xs, \
                       ys and zs";
        Ok(Self { table, unscale: Some(unscale.ok_or_else(|| ReadError::new(problem))?.into()) })
    }
}

impl Layout for Atoms {
    fn roles(&self) -> &Roles {
        self.table.roles()
    }

    fn parse(&self, bytes: &[u8], line: u64) -> Result<(Rows, Findings), ReadError> {
        let (mut rows, findings) = self.table.parse(bytes, line)?;
        if let Some(unscale) = &self.unscale {
            let scaled = self.roles().scaled_axes();
            for row in 0..rows.len() {
                let given = Field::COORDINATES.map(|it| *rows.numbers[it].get(row).unwrap_or(&0.0));
                let position = unscale.transform_point3(given.into());
                for axis in (0..3).filter(|&axis| scaled[axis]) {
                    rows.numbers[Field::COORDINATES[axis]][row] = position[axis];
                }
            }
        }
        Ok((rows, findings))
    }

    fn cells(&self, bytes: &[u8]) -> Vec<String> {
        self.table.cells(bytes)
    }
}
