//! The `eigentone` program.

mod cli;

/// It keeps freed memory in large pages. The system's allocator spent a quarter of a solve on faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
