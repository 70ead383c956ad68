#!/bin/sh
# Usage, from the repository's root: archive.sh DIR OS/ARCH
# Builds one release archive in DIR. cgo needs a C compiler for the target: the
# host's own, or zig for Linux and Windows. With neither, the name ends in _nocgo.
set -eu
out=$1 target=$2
version=$(node -p 'require("./package.json").version')
export GOOS="${target%/*}" GOARCH="${target#*/}" CGO_ENABLED=1
name=stile_${version}_${GOOS}_$GOARCH
ldflags="-s -w -X $(go list -m)/internal/cli.version=$version"

case $GOOS in
linux) abi=linux-musl ;;
windows) abi=windows-gnu ;;
*) abi= ;;
esac
if [ "$target" = "$(go env GOHOSTOS)/$(go env GOHOSTARCH)" ]; then
	:
elif [ -n "$abi" ] && command -v zig >/dev/null; then
	CC="zig cc -target $(echo "$GOARCH" | sed 's/amd64/x86_64/; s/arm64/aarch64/')-$abi"
	export CC
else
	CGO_ENABLED=0 name=${name}_nocgo
	echo "$target: no C compiler for it here, so this build has no cgo and reviews only Go, Bash and manifests" >&2
fi
if [ "$GOOS$CGO_ENABLED" = linux1 ]; then
	ldflags="$ldflags -linkmode external -extldflags -static"
fi

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
go build -trimpath -tags netgo,osusergo -ldflags "$ldflags" -o "$stage/" ./cmd/stile
cp LICENSE "$stage"

modules=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/stile)
printf 'Go %s\n%s\n' "$(go env GOROOT)" "$modules" | sort -u | while read -r module dir; do
	for file in "$dir"/LICENSE* "$dir"/NOTICE*; do
		if [ -f "$file" ]; then
			printf '==> %s <==\n\n%s\n\n' "$module" "$(cat "$file")"
		fi
	done
done >"$stage/THIRD_PARTY"

mkdir -p "$out"
(cd "$stage" && tar -czf - -- *) >"$out/$name.tar.gz"
echo "$out/$name.tar.gz"
