//! The `eigentone` program.

mod cli;

/// An allocator that keeps freed memory in large pages. The system's spent a quarter of a solve on faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
