//! The `gavotte` command. It is built on the library's public interface alone.

mod cli;

fn main() {
    cli::main()
}
