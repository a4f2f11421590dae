# Runs the regression scenes on a software driver, spread over several machines, and all other checks
# on one. It also checks that the code compiles for Windows.
# `bunraku new` gives a game a workflow of its own.
name: Regression scenes

on:
  push:
    branches: [main]
  pull_request:

env:
  PACKAGE: bunraku-cli

permissions:
  contents: read

jobs:
  regress:
    name: Shard ${{ matrix.shard }}
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4
      - name: Install the shader compiler, the driver and the validation layers
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends \
            libshaderc-dev glslang-dev spirv-tools \
            libvulkan1 mesa-vulkan-drivers vulkan-validationlayers
      - uses: Swatinem/rust-cache@v2
      - name: Build
        run: cargo build --package "$PACKAGE"
      - name: Run the scenes
        run: cargo run --package "$PACKAGE" -- regress --shard ${{ matrix.shard }}/${{ strategy.job-total }} --report out/regress
      - name: Keep the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: regress-${{ matrix.shard }}
          path: out/regress

  full:
    name: All checks
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: tools/test --full

  windows:
    name: Windows
    runs-on: windows-2022
    timeout-minutes: 60
    steps:
      # With no Vulkan SDK, shaderc is built from source, which needs Ninja and long paths.
      - run: |
          choco install ninja --no-progress
          git config --global core.longpaths true
          git config --global core.symlinks true
          rustup default 1.95
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: cargo check --workspace
