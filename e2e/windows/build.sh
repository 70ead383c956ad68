#!/bin/sh
# Fetches Wine, MinGW and PowerShell where they are missing, and builds for Windows into .cache/windows:
# stile, the tests of the packages given, and what Wine 8 lacks.
set -eu
cd "$(dirname "$0")/../.."
out=$PWD/.cache/windows
cc=x86_64-w64-mingw32-gcc

fail() {
	echo "make windows needs $1" >&2
	exit 1
}

if ! command -v wine >/dev/null || ! command -v wineserver >/dev/null || ! command -v $cc >/dev/null; then
	packages="wine wine64 gcc-mingw-w64-x86-64-win32" # of MinGW's two thread models, one is enough
	[ "$(id -u)" = 0 ] && command -v apt-get >/dev/null || fail "Debian's packages $packages; it installs them only as root, with apt-get"
	{ apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq -o DPkg::Lock::Timeout=600 --no-install-recommends $packages; } >/dev/null ||
		fail "Debian's packages $packages, which apt-get could not install"
fi

if ! command -v pwsh >/dev/null && ! [ -x .cache/powershell/bin/pwsh ]; then
	command -v micromamba >/dev/null || fail "micromamba to fetch PowerShell 7, or pwsh on PATH"
	micromamba create -q -y -p "$PWD/.cache/powershell" --override-channels -c conda-forge powershell=7 ||
		fail "PowerShell 7, which micromamba could not fetch"
fi

rm -rf "$out"
mkdir -p "$out/tests"
$cc -shared -o "$out/bcryptprimitives.dll" e2e/windows/testdata/bcryptprimitives.c -ladvapi32
printf '{"Replace": {"%s": "%s"}}\n' "$(go env GOROOT)/src/internal/syscall/windows/wine_windows.go" e2e/windows/testdata/removeall.go.txt >"$out/overlay.json"

export GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=$cc CGO_CFLAGS=-O0
export GOFLAGS="-tags=e2e -overlay=.cache/windows/overlay.json -ldflags=-s"
go build -o "$out" ./cmd/stile ./e2e/windows/relay
go test -c -vet off -o "$out/tests" "$@"
