#!/bin/sh
# Installs the pinned hosts into .cache/hosts, and puts what they and the tests run on into .cache/node/bin.
set -eu
cd "$(dirname "$0")/.."
tools=$PWD/.cache/node

if ! [ -x "$tools/bin/node" ] || ! [ -x "$tools/bin/rg" ] || ! [ -x "$tools/bin/tmux" ]; then
	rm -rf "$tools"
	if node -e 'process.exit(+(parseFloat(process.versions.node) < 22.19))' && command -v rg >/dev/null && command -v tmux >/dev/null; then
		mkdir -p "$tools/bin"
		for tool in node npm rg tmux; do ln -s "$(command -v $tool)" "$tools/bin"; done
	elif command -v micromamba >/dev/null; then
		micromamba create -q -y -p "$tools" -c conda-forge nodejs=22 ripgrep tmux
	else
		echo "the end-to-end tests need Node 22.19 or later, ripgrep and tmux, or micromamba to fetch them" >&2
		exit 1
	fi
fi

if ! cmp -s e2e/hosts/package-lock.json .cache/hosts/installed; then
	mkdir -p .cache/hosts
	cp e2e/hosts/package.json e2e/hosts/package-lock.json .cache/hosts
	# Only these three need their install scripts, which pick a bundled binary. Others would download one.
	export PATH="$tools/bin:$PATH"
	npm ci --prefix .cache/hosts --ignore-scripts --no-audit --no-fund
	mkdir -p .cache/hosts/home # those scripts run their hosts, which write there
	env -i PATH="$PATH" HOME="$PWD/.cache/hosts/home" npm rebuild --no-update-notifier --prefix .cache/hosts bun @anthropic-ai/claude-code opencode-ai
	cp e2e/hosts/package-lock.json .cache/hosts/installed
fi

if ! command -v senpi >/dev/null; then
	echo "senpi is not on PATH, so its scenarios are skipped"
elif [ -z "${OMO_SENPI:-}" ]; then
	echo "OMO_SENPI is not set, so senpi's scenarios with subagents are skipped"
fi
