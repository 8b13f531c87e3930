//! The library's messages name its own options. The program shows the flags that set them.

const FLAGS: [(&str, &str); 13] = [
    ("ReadOptions::coordinates[0]", "--x"),
    ("ReadOptions::coordinates[1]", "--y"),
    ("ReadOptions::coordinates[2]", "--z"),
    ("ReadOptions::frame", "--frame-column"),
    ("ReadOptions::axes", "--axes"),
    ("ReadOptions::skip_bad_rows", "--skip-bad-rows"),
    ("Size::Radii", "--radius"),
    ("Size::Diameters", "--diameter"),
    ("Paint::Colors", "--color"),
    ("Paint::By", "--color-by"),
    ("ColorScale::Viridis", "--colors viridis"),
    ("DecimalMark::Point", "--decimal point"),
    ("DecimalMark::Comma", "--decimal comma"),
];

pub fn with_flags(message: impl ToString) -> String {
    FLAGS.iter().fold(message.to_string(), |message, (name, flag)| message.replace(name, flag))
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::CommandFactory;

    #[test]
    fn every_flag_exists() {
        let program = crate::cli::Cli::command();
        let view = program.find_subcommand("view").unwrap();
        for (_, flag) in FLAGS {
            let name = flag.trim_start_matches('-').split(' ').next();
            assert!(view.get_arguments().any(|argument| argument.get_long() == name), "{flag}");
        }
    }
}
