//! Measures the built binary, partly beside agnix. `docs/measurements.md` has the method.
#![expect(clippy::print_stdout, reason = "it prints a report")]

mod client;
mod commands;
mod growth;
mod house;
mod inputs;
mod load;
mod measure;
mod peer;
mod requests;
mod sample;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use inputs::Size;
use sample::Sample;

#[derive(Parser)]
struct Args {
    /// The tables to print [default: all]
    sections: Vec<Section>,
    /// The skill-lsp to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_skill-lsp"))]
    server: PathBuf,
    /// The folder that has agnix-lsp and agnix [default: the one on PATH]
    #[arg(long)]
    peer: Option<PathBuf>,
    /// A folder of real skills, for the comparison with agnix and for the house rules [default: generated skills]
    #[arg(long)]
    skills: Option<PathBuf>,
    /// A small repository, for the requests and commands [default: generated skills]
    #[arg(long)]
    small: Option<PathBuf>,
    /// A repository of at least 300 skills, for the same [default: generated skills]
    #[arg(long)]
    large: Option<PathBuf>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    Peer,
    House,
    Requests,
    Commands,
    Load,
    Growth,
}

fn main() {
    let args = Args::parse();
    let wants = |section| args.sections.is_empty() || args.sections.contains(&section);
    let server = &args.server;
    if wants(Section::Peer) {
        peer::compare_with(server, args.peer.as_deref(), args.skills.as_deref());
    }
    if wants(Section::House) {
        house::compare(server, args.skills.as_deref());
    }
    if wants(Section::Requests) || wants(Section::Commands) {
        let inputs = [(&args.small, 20, 9), (&args.large, 1000, 70)];
        let samples = inputs.map(|(repository, skills, kilobytes)| {
            let generate = || inputs::workspace(skills, Size::TYPICAL);
            Sample::new(
                server,
                repository.as_deref().map_or_else(generate, inputs::copy),
                kilobytes,
            )
        });
        println!("\nSmall: {}.\nLarge: {}.", samples[0], samples[1]);
        if wants(Section::Requests) {
            requests::every_request(server, &samples);
            requests::with_a_full_home_folder(server, &samples);
        }
        if wants(Section::Commands) {
            commands::every_command(server, &samples);
            commands::with_plugins(server);
        }
    }
    if wants(Section::Load) {
        load::typing(server);
        load::large_workspace(server);
    }
    if wants(Section::Growth) {
        growth::ten_times(server);
    }
}
