//! Keeps a message to a few lines, however much of the user's input it quotes.

/// Longer than a usual path.
const LONGEST_WORD: usize = 160;
const FIRST_LINES: usize = 2;
/// Enough for a cause, and the advice that clap puts under it.
const LAST_LINES: usize = 6;
const MOST_CHARACTERS: usize = 700;

/// `message`, less the middle of whatever is too long. The cause tends to be at one of the ends.
pub fn brief(message: &str) -> String {
    let printable = message.replace(|it: char| it.is_control() && it != '\n', "?");
    let mut lines: Vec<&str> = printable.split('\n').collect();
    if lines.len() > FIRST_LINES + 1 + LAST_LINES {
        lines.splice(FIRST_LINES..lines.len() - LAST_LINES, ["..."]);
    }
    let text = lines.join("\n");
    let words = text.split_inclusive([' ', '\n']).map(|word| without_middle(word, LONGEST_WORD));
    without_middle(&words.collect::<String>(), MOST_CHARACTERS)
}

fn without_middle(text: &str, most: usize) -> String {
    let start = text.char_indices().nth(most / 2);
    let end = text.char_indices().nth_back(most / 2);
    match (start, end) {
        (Some((start, _)), Some((end, _))) if start < end => {
            format!("{}...{}", &text[..start], &text[end..])
        }
        _ => text.into(),
    }
}
