#!/bin/sh
# Usage, from the repository's root: dist.sh [DIR]
# Builds the release archives, npm packages and checksums in DIR, by default dist.
# TARGETS narrows the systems, as in TARGETS=linux/amd64.
set -eu
out=${1:-dist}
mkdir -p "$out"
rm -f "$out"/stile_*.tar.gz "$out"/*-stile-*.tgz "$out/SHA256SUMS"
for target in ${TARGETS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64}; do
	sh packaging/archive.sh "$out" "$target"
done
node packaging/pack.mjs "$out"
