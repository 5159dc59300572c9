import { writeFileSync } from "node:fs";
import { policyJsonSchema } from "../src/policy-schema.ts";

writeFileSync(new URL("../policy.schema.json", import.meta.url), JSON.stringify(policyJsonSchema(), null, 2));
