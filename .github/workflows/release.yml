name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    # The tests expect the faults of this release's drivers.
    container:
      image: debian:12
      # The test of the aarch64 build makes namespaces, and mounts in them.
      options: --privileged
    steps:
      - uses: actions/checkout@v7
      - run: apt-get update && apt-get install --yes --no-install-recommends gh ca-certificates
      - uses: mamba-org/setup-micromamba@v3
      - name: Build, test and package
        run: |
          scripts/test.sh
          scripts/test-windows.sh
          scripts/test-release.sh
          mkdir dist
          cp build-release/*/*.deb build-release/*/*.tar.gz build-windows/*.zip dist
          cp build-release/x86_64/clprobe-linux-x86_64 dist/clprobe
          cp build-release/aarch64/clprobe-linux-aarch64 dist
          (cd dist && sha256sum -- * >../SHA256SUMS) && mv SHA256SUMS dist
      - name: Publish a draft
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
