#!/usr/bin/env node
// The stile command. The hooks that it installs name the native program, not this file.
import { spawnSync } from "node:child_process";
import { constants } from "node:os";
import { binary } from "./binary.js";

const { error, signal, status } = spawnSync(binary, process.argv.slice(2), { stdio: "inherit" });
if (error) {
  console.error(
    `stile: cannot run ${binary} (${error.code}). Reinstall with optional dependencies, or build from source if this system has no package.`,
  );
}
process.exitCode = error ? 127 : (status ?? 128 + constants.signals[signal]);
