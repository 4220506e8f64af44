fn main() {
    if let Err(e) = oddshift_game::load_content(
        std::env::args().nth(2).map(std::path::PathBuf::from).as_deref(),
    ) {
        println!("{e}")
    }
}
