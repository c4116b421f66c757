// Empties dist/, and copies what the package ships as it is.
import { cpSync, rmSync } from "node:fs";

rmSync("dist", { recursive: true, force: true });
cpSync("../python/agent_events/bundles", "dist/bundles", { recursive: true });
cpSync("../LICENSE", "LICENSE");
