pub fn serve(_: Option<std::path::PathBuf>) -> std::process::ExitCode {
    std::process::ExitCode::FAILURE
}
