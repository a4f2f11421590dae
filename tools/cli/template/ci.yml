name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  regress:
    name: Lints and regression scenes
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Install the shader compiler, a software driver and the validation layers
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends \
            libshaderc-dev glslang-dev spirv-tools \
            libvulkan1 mesa-vulkan-drivers vulkan-validationlayers
          rustup component add clippy
      - uses: Swatinem/rust-cache@v2
      - run: cargo clippy --all-targets -- --deny warnings
      - run: cargo run -- regress --report out/regress
      - name: Keep the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: regress
          path: out/regress

  windows:
    name: Windows
    runs-on: windows-2022
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      # With no Vulkan SDK, shaderc is built from source, which needs Ninja and long paths.
      - run: |
          choco install ninja --no-progress
          git config --global core.longpaths true
          rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: cargo check --all-targets
