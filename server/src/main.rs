fn main() -> std::process::ExitCode {
    skill_lsp::main()
}
