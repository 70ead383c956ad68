import { createRequire } from "node:module";
import { delimiter, dirname } from "node:path";

const require = createRequire(import.meta.url);
const file = `${require("./package.json").name}-${process.platform}-${process.arch}/stile${process.platform === "win32" ? ".exe" : ""}`;

/** @type {() => string} */
function find() {
  try {
    const path = require.resolve(file);
    // A host's plugins are not on PATH, and the agent is asked to run `stile review`.
    process.env.PATH += delimiter + dirname(path);
    return path;
  } catch {
    return file; // running it fails with a message that names the missing package
  }
}

/** The native program, in this system's optional dependency. */
export const binary = find();
