//! A stable parallel radix sort of balls by key.
//!
//! Each piece of the input is first grouped by the keys' top bits. Each bucket then collects its
//! share of every piece and sorts that in its own cache. No step is serial in the number of balls.

use rayon::prelude::*;

/// An entry is a key of 34 bits, and then this many bits of a ball's index.
pub(super) const INDEX_BITS: u32 = 30;
const PIECE: usize = 8192;
/// The entries that a bucket gets, if keys are spread evenly.
const BUCKET: usize = 4096;
const MOST_BUCKETS: usize = 512;
const DIGIT_BITS: u32 = 10;
/// Below this many entries, clearing a table of digits takes longer than comparing.
const FEW: usize = 400;

#[derive(Default)]
pub(super) struct Sorter {
    spare: Vec<u64>,
    /// For each piece, where each bucket's share of it starts, and where the last one's ends.
    starts: Vec<u32>,
}

impl Sorter {
    /// Sorts `entries`, whose indices must be in rising order. Most keys should lie in `usual`.
    pub fn sort(&mut self, entries: &mut [u64], usual: std::ops::Range<u64>) {
        self.spare.resize(entries.len(), 0);
        let buckets = (entries.len() / BUCKET).min(MOST_BUCKETS);
        if buckets < 2 {
            return radix_sort(entries, &mut self.spare);
        }
        let width = (usual.end - usual.start).div_ceil(buckets as u64).next_power_of_two();
        let bucket_of = |entry: u64| {
            let above = (entry >> INDEX_BITS).saturating_sub(usual.start);
            (above >> width.trailing_zeros()).min(buckets as u64 - 1) as usize
        };
        self.starts.resize(entries.len().div_ceil(PIECE) * (buckets + 1), 0);
        let pieces = (
            entries.par_chunks(PIECE),
            self.spare.par_chunks_mut(PIECE),
            self.starts.par_chunks_mut(buckets + 1),
        );
        pieces.into_par_iter().for_each(|(from, to, starts)| {
            starts[0] = 0;
            group(from, to, &mut starts[1..], bucket_of);
        });

        let share = |piece: usize, bucket: usize| {
            let starts = &self.starts[piece * (buckets + 1) + bucket..];
            piece * PIECE + starts[0] as usize..piece * PIECE + starts[1] as usize
        };
        let pieces = 0..entries.len().div_ceil(PIECE);
        let lengths: Vec<usize> = (0..buckets)
            .map(|bucket| pieces.clone().map(|piece| share(piece, bucket).len()).sum())
            .collect();
        cut(entries, &lengths).into_par_iter().enumerate().for_each(|(bucket, mut room)| {
            for from in pieces.clone().map(|piece| &self.spare[share(piece, bucket)]) {
                room.split_off_mut(..from.len()).unwrap_or_default().copy_from_slice(from);
            }
        });
        let buckets = (cut(entries, &lengths), cut(&mut self.spare, &lengths));
        buckets.into_par_iter().for_each(|(bucket, spare)| radix_sort(bucket, spare));
    }
}

fn cut<'a>(mut whole: &'a mut [u64], lengths: &[usize]) -> Vec<&'a mut [u64]> {
    lengths.iter().map(|&length| whole.split_off_mut(..length).unwrap_or_default()).collect()
}

/// Copies `from` into `to`, ordered by `digit`, and leaves in `ends` where each digit's run ends.
#[inline]
fn group(from: &[u64], to: &mut [u64], ends: &mut [u32], digit: impl Fn(u64) -> usize) {
    ends.fill(0);
    from.iter().for_each(|&entry| ends[digit(entry)] += 1);
    ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
    for &entry in from {
        let end = &mut ends[digit(entry)];
        to[*end as usize] = entry;
        *end += 1;
    }
}

fn radix_sort(entries: &mut [u64], spare: &mut [u64]) {
    if entries.len() < FEW {
        return entries.sort_unstable();
    }
    // Bits that all keys share need no pass.
    let differing = entries.iter().fold(0, |bits, entry| bits | (entry ^ entries[0]));
    let mut left = differing >> INDEX_BITS << INDEX_BITS;
    let (mut from, mut to, mut in_spare) = (entries, spare, false);
    while left != 0 {
        const DIGIT: u64 = (1 << DIGIT_BITS) - 1;
        let shift = left.trailing_zeros();
        group(from, to, &mut [0; 1 << DIGIT_BITS], |entry| (entry >> shift & DIGIT) as usize);
        left &= !(DIGIT << shift);
        (from, to, in_spare) = (to, from, !in_spare);
    }
    if in_spare {
        to.copy_from_slice(from);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::spawn::mix;

    #[test]
    fn sorts_like_the_standard_library_wherever_the_keys_lie() {
        let mut sorter = Sorter::default();
        for len in [0, 1, FEW, 2 * BUCKET - 1, 2 * BUCKET, 70_001] {
            for keys in [1, 5, 1 << 20, 1 << 34] {
                let mut entries: Vec<_> =
                    (0..len as u64).map(|i| (mix(i) % keys) << INDEX_BITS | i).collect();
                let mut expected = entries.clone();
                expected.sort();
                sorter.sort(&mut entries, 1000..1 << 19);
                assert!(entries == expected, "{len} entries with {keys} keys");
            }
        }
    }
}
