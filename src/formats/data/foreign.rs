//! Formats that are known but not read, each with a way to convert it.

use super::cells::{comment_in, filled_lines};
use crate::formats::ReadError;

/// What gives a format away.
enum Sign {
    /// These bytes, at this offset.
    At(usize, &'static [u8]),
    /// A line that is no comment starts so.
    LineStart(&'static [u8]),
    /// A line that is no comment ends so.
    LineEnd(&'static [u8]),
    /// It opens as JSON does, and goes on so: one line of JSON may be a table's title.
    Json,
}

use Sign::*;

/// How many lines are searched for signs.
const TELLING_LINES: usize = 32;
const OVITO: &str = "export it from OVITO as a LAMMPS dump";

/// The signs of a format, what it is, and what to do.
#[rustfmt::skip]
const FORMATS: [(&[Sign], &str, &str); 24] = [
    (&[At(4, b"1AY&SY")], "a bzip2 file", "unpack it, as in `bzcat FILE | ballstorm view -`"),
    (&[At(0, b"\xfd7zXZ")], "an xz file", "unpack it, as in `xzcat FILE | ballstorm view -`"),
    (&[At(0, b"\x28\xb5\x2f\xfd")], "a Zstandard file", "unpack it, as in `zstdcat FILE | ballstorm view -`"),
    (&[At(0, b"\x04\x22\x4d\x18")], "an LZ4 file", "unpack it, as in `lz4cat FILE | ballstorm view -`"),
    (&[At(0, b"7z\xbc\xaf")], "a 7-Zip archive", "unpack it with `7z x FILE`"),
    (&[At(257, b"ustar\0"), At(257, b"ustar  \0")], "a tar archive", "unpack it with `tar xf FILE`"),
    (&[At(0, b"PK\x03\x04")], "a zip archive, such as .xlsx or .npz", "unpack it, save the sheet as CSV, or save the array with numpy.save"),
    (&[At(0, b"\xd0\xcf\x11\xe0")], "an Excel .xls or another Office file", "save the sheet as CSV"),
    (&[At(0, b"PAR1\x15")], "a Parquet file", "convert it with pandas.read_parquet(FILE).to_csv('a.csv')"),
    (&[At(0, b"ARROW1\0")], "an Arrow or Feather file", "convert it with pandas.read_feather(FILE).to_csv('a.csv')"),
    (&[At(0, b"\x80\x02"), At(0, b"\x80\x03"), At(0, b"\x80\x04"), At(0, b"\x80\x05")], "a Python pickle", "load it in Python and save it with to_csv or numpy.save"),
    (&[Json], "JSON", "convert it with pandas.read_json(FILE).to_csv('a.csv')"),
    (&[At(0, b"\x89HDF")], "an HDF5 file, such as .h5ad", "read it with h5py or anndata, and save the positions with numpy.save"),
    (&[At(0, b"CDF\x01"), At(0, b"CDF\x02"), At(0, b"CDF\x05")], "a NetCDF file", "convert it with xarray.open_dataset(FILE).to_dataframe().to_csv('a.csv')"),
    (&[At(0, b"X\n\0\0"), At(0, b"RDX2\n"), At(0, b"RDX3\n")], "an R data file", "load it in R and save it with write.csv"),
    (&[At(0, b"MATLAB 5.0 MAT"), At(0, b"MATLAB 7.3 MAT")], "a MATLAB file", "save it with writetable or writematrix"),
    (&[At(0, b"SQLite format 3")], "an SQLite database", "export a table with `sqlite3 -csv -header`"),
    (&[At(0, b"# vtk DataFile"), LineStart(b"<VTKFile")], "a VTK file", "save it as CSV with ParaView's Save Data"),
    (&[At(0, b"ply\nformat"), At(0, b"ply\r\nformat")], "a PLY file", "save it as CSV with ParaView's Save Data"),
    (&[LineEnd(b"xlo xhi")], "a LAMMPS data file", "have LAMMPS read it and run `write_dump all atom a.dump`, or export a dump from OVITO"),
    (&[At(8, b"DUMPATOM"), At(8, b"DUMPCUSTOM")], "a binary LAMMPS dump", "convert it with LAMMPS's binary2txt"),
    (&[At(0, b"LammpS RestartT")], "a LAMMPS restart file", "have LAMMPS read it and run `write_dump all atom a.dump`"),
    (&[At(0, b"T\0\0\0CORD"), At(0, b"\0\0\x07\xcb"), At(0, b"\xdf\x65\xdf\x65")], "a DCD, XTC or GSD trajectory", OVITO),
    (&[LineStart(b"COMPND    "), LineStart(b"CRYST1 "), LineStart(b"ATOM      1 ")], "a PDB file", OVITO),
];

impl Sign {
    fn is_in(&self, head: &[u8], lines: &[&[u8]]) -> bool {
        match *self {
            At(offset, bytes) => head.get(offset..).is_some_and(|rest| rest.starts_with(bytes)),
            LineStart(bytes) => lines.iter().any(|line| line.starts_with(bytes)),
            LineEnd(bytes) => lines.iter().any(|line| line.trim_ascii_end().ends_with(bytes)),
            Json => {
                matches!(head, [b'{' | b'[', b'"' | b'{' | b'[' | b'\n' | b'\r', ..])
                    && lines.get(1).is_none_or(|line| {
                        matches!(line.trim_ascii_start(), [b'{' | b'[' | b'}' | b']', ..])
                            || line.windows(2).any(|it| it == b"\":")
                    })
            }
        }
    }
}

/// Refuses the start of a file that is in a known foreign format, or is not text.
pub(super) fn check(head: &[u8]) -> Result<(), ReadError> {
    let lines = filled_lines(head).take(TELLING_LINES).map(|(_, line)| line);
    let lines: Vec<_> = lines.filter(|line| comment_in(line).is_none()).collect();
    let known =
        FORMATS.iter().find(|(signs, ..)| signs.iter().any(|sign| sign.is_in(head, &lines)));
    match known {
        Some((_, format, fix)) => Err(ReadError::new(format!("this is {format}; {fix}"))),
        None if head.windows(4).take(64).any(|it| it == [0; 4]) => Err(not_a_table(head)),
        None => Ok(()),
    }
}

pub(super) fn not_a_table(text: &[u8]) -> ReadError {
    ReadError::new(if text.trim_ascii().is_empty() {
        "it is empty"
    } else {
        "this is not a table with x and y columns, a LAMMPS text dump or a NumPy .npy file"
    })
}
