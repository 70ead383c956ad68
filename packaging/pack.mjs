// Usage, from the repository's root: node packaging/pack.mjs DIR
// Turns the release archives in DIR into npm packages, one for each system and
// one that picks among them, and writes the checksums of both.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const owner = "stile";
const name = `@${owner}/stile`; // the unscoped name is not ours
const out = resolve(process.argv[2]);
const { version, description, license, type, omp } = JSON.parse(readFileSync("package.json", "utf8"));

/**
 * Packs what fill puts in an empty directory.
 * @param {object} manifest
 * @param {(dir: string) => void} fill
 * @returns {void}
 */
function pack(manifest, fill) {
  const dir = mkdtempSync(join(tmpdir(), "stile-pack-"));
  try {
    fill(dir);
    const repository = `github:${owner}/stile`;
    writeFileSync(join(dir, "package.json"), `${JSON.stringify({ ...manifest, version, license, repository }, null, 2)}\n`);
    execFileSync("npm", ["pack", "--offline", "--loglevel=warn", "--pack-destination", out], { cwd: dir, stdio: "inherit" });
  } finally {
    rmSync(dir, { recursive: true });
  }
}

/**
 * Packs the binary in a release archive, and returns the package's name.
 * @param {string} archive
 * @returns {string}
 */
function packNative(archive) {
  const [, , goos, goarch, nocgo] = archive.replace(".tar.gz", "").split("_");
  const os = goos === "windows" ? "win32" : goos;
  const cpu = goarch === "amd64" ? "x64" : goarch;
  const manifest = {
    name: `${name}-${os}-${cpu}`,
    description: `The stile binary for ${os} ${cpu}${nocgo ? ", built without cgo" : ""}. Install ${name} instead.`,
    os: [os],
    cpu: [cpu],
    preferUnplugged: true, // Yarn cannot run a file inside its zips
  };
  pack(manifest, (dir) => execFileSync("tar", ["-xzf", join(out, archive), "-C", dir]));
  return manifest.name;
}

/** @type {(dir: string) => void} */
function fillMain(dir) {
  for (const entry of ["LICENSE", "plugin", "skills", "agents", "commands"]) {
    cpSync(entry, join(dir, entry), { recursive: true });
  }
  cpSync("packaging/npm", dir, { recursive: true });
  const shim = readFileSync("plugin/child.ts", "utf8");
  const onPath = 'const binary = "stile";';
  if (!shim.includes(onPath)) throw new Error(`plugin/child.ts no longer has the line ${onPath}`);
  writeFileSync(join(dir, "plugin/child.ts"), shim.replace(onPath, 'import { binary } from "../binary.js";'));
}

const archives = readdirSync(out).filter((file) => file.startsWith(`stile_${version}_`));
if (archives.length === 0) throw new Error(`${out} holds no archive of version ${version}`);
const optionalDependencies = Object.fromEntries(archives.map((archive) => [packNative(archive), version]));
pack({ name, description, type, bin: { stile: "launch.js" }, omp, optionalDependencies }, fillMain);

const sums = readdirSync(out)
  .filter((file) => /\.(tar\.gz|tgz)$/.test(file))
  .map(
    (file) =>
      `${createHash("sha256")
        .update(readFileSync(join(out, file)))
        .digest("hex")}  ${file}\n`,
  );
writeFileSync(join(out, "SHA256SUMS"), sums.join(""));
