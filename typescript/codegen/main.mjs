// Writes src/families/<family>/generated/ for every bundle, and copies what the package ships as it is.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { emitApi, emitSchema } from "./api.mjs";
import { emitTypes } from "./types.mjs";
import { emitValidators } from "./validators.mjs";

const BUNDLES = "../python/agent_events/bundles";
const SUFFIX = ".schema.json";
const BANNER = "// Generated from the bundle by `npm run build`. Do not edit.\n";

const generated = readdirSync("src/families").map((family) => `src/families/${family}/generated`);
for (const stale of ["dist", ...generated]) rmSync(stale, { recursive: true, force: true });
cpSync(BUNDLES, "dist/bundles", { recursive: true });
cpSync("../LICENSE", "LICENSE");

for (const file of readdirSync(BUNDLES).filter((name) => name.endsWith(SUFFIX))) {
  const bundle = JSON.parse(readFileSync(`${BUNDLES}/${file}`, "utf8"));
  const folder = `src/families/${file.slice(0, -SUFFIX.length)}`;
  const modules = {
    index: emitApi(bundle, existsSync(`${folder}/forward.ts`)),
    schema: emitSchema(bundle),
    types: await emitTypes(bundle),
    validators: emitValidators(bundle),
  };
  mkdirSync(`${folder}/generated`, { recursive: true });
  for (const [name, code] of Object.entries(modules)) {
    writeFileSync(`${folder}/generated/${name}.ts`, BANNER + code);
  }
}
