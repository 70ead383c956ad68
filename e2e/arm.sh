#!/bin/sh
# Runs go test for linux/arm64, with cgo, under qemu. The tests start stile themselves, so the kernel must know
# to hand Arm programs to qemu: that is set in a namespace of this run's own, which takes Linux 6.7.
set -eu
export GOOS=linux GOARCH=arm64 CGO_ENABLED=1 CC=aarch64-linux-gnu-gcc
export G_SLICE=always-malloc # or qemu can hang when one of many threads forks
format=/usr/lib/binfmt.d/qemu-aarch64.conf

if ! command -v $CC >/dev/null || ! [ -f $format ]; then
	echo "make arm needs Debian's packages qemu-user-static, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross" >&2
	exit 1
fi

# Linked statically, a program needs no Arm libraries, nor a variable that says where they are.
exec unshare --map-root-user --mount sh -euc '
	mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
	cat "$0" >/proc/sys/fs/binfmt_misc/register
	exec go test -tags netgo,osusergo -ldflags "-linkmode external -extldflags -static" -timeout 2h "$@"
' $format "$@"
