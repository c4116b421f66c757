fn main() {
    // Cargo cannot see which folder `include_dir!` reads.
    println!("cargo::rerun-if-changed=schemas");
}
