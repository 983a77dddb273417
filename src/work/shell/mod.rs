//! Splits a shell command into the programs that it starts. It expands nothing.

mod invocation;
mod launchers;
mod parse;

pub use invocation::{Invocation, Operator};
pub use launchers::of_words;
pub use parse::invocations;

#[cfg(test)]
mod tests {
    use super::*;

    fn programs(line: &str) -> Vec<String> {
        invocations(line).iter().map(|found| format!("{} {:?}", found.words.join(" "), found.followed_by)).collect()
    }

    #[test]
    fn operators_split_and_launchers_are_dropped() {
        assert_eq!(
            programs("(cd api && CI=1 timeout 60 uv run --with x .venv/bin/python3 -m pytest -q) 2>&1 | tail -5\n"),
            ["cd api And", "pytest -q Pipe", "tail -5 End"]
        );
    }

    #[test]
    fn a_launchers_options_are_dropped_with_it() {
        for launcher in [
            "python3 -B -m",
            ".venv/bin/python -uB -W error -Xdev -m",
            "py -3.12 -m",
            "timeout -k 5 --foreground 60",
            "env -u DEBUG CI=1",
            "sudo -u app nice -n 10",
            "time -p",
        ] {
            assert_eq!(programs(&format!("{launcher} pytest -q")), ["pytest -q End"], "{launcher}");
        }
        assert_eq!(programs("python -u manage.py test"), ["python manage.py test End"]);
        assert_eq!(programs("python -B -c pass; python -W"), ["python -c pass Then", "python End"]);
    }

    #[test]
    fn quoted_commands_are_not_commands() {
        assert_eq!(programs("echo 'a && pytest' \"b | c\" # ; pytest"), ["echo a && pytest b | c End"]);
        assert_eq!(programs("cat > run.sh <<'EOF'\npytest\nEOF\nls"), ["cat Then", "ls End"]);
        let commit = "git commit -m \"$(cat <<'EOF'\n1) It's \"done\"\npytest\nEOF\n)\" && git push";
        let found = invocations(commit);
        assert_eq!(found.iter().map(Invocation::git_subcommand).collect::<Vec<_>>(), [Some("commit"), Some("push")]);
        assert_eq!(found[0].substitutions[0].here_documents, ["1) It's \"done\"\npytest\n"]);
    }

    #[test]
    fn redirections_name_their_files() {
        let found = invocations("cd api && make >>log.txt 2>&1 <input test");
        assert!(found[0].redirects.is_empty());
        assert_eq!([&found[1].redirects, &found[1].inputs], [&["log.txt"], &["input"]]);
        assert_eq!(found[1].words, ["make", "test"]);
    }

    #[test]
    fn a_shells_script_is_read_like_the_line_itself() {
        assert_eq!(programs("bash -lc 'cd api && pytest' | tail"), ["cd api And", "pytest Pipe", "tail End"]);
    }

    #[test]
    fn a_line_that_is_nested_too_deeply_is_one_unknown_program() {
        let line = format!("echo {}{}", "$(a ".repeat(5_000), ")".repeat(5_000));
        assert_eq!(invocations(&line).iter().map(Invocation::program).collect::<Vec<_>>(), [line.as_str()]);
    }
}
