name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    # The executable runs on this glibc and on every later one.
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - name: Build, test and package
        run: |
          scripts/test.sh
          scripts/test-windows.sh
          cmake --build build --target package
          mkdir dist
          cp build/*.deb build/*.tar.gz build-windows/*.zip dist
          strip -o dist/clprobe build/clprobe
          (cd dist && sha256sum -- * >../SHA256SUMS) && mv SHA256SUMS dist
      - name: Publish a draft
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          apt-get install --yes --no-install-recommends gh ca-certificates
          gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
