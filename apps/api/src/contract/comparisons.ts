import { createRoute, z } from "@hono/zod-openapi";
import { amount, failures, idParameter, json, kind, state } from "./basics.ts";
import { assumption, policyChoice } from "./policies.ts";

const verdict = z.object({
  verdict: z.enum(["delete", "keep"]),
  reason: z.string(),
  freeAtMs: z.number().optional(),
  conditions: z.array(z.string()).optional(),
});

const footprint = z.object({
  curve: z.array(
    z.object({
      atMs: z.number(),
      bytes: z.number(),
      peakBytes: z.number().describe("The most since the previous point."),
    }),
  ),
  peakBytes: z.number(),
  meanBytes: z.number(),
  finalBytes: z.number(),
});

const losses = amount
  .extend({
    files: z.array(
      z.object({
        path: z.string(),
        sizeBytes: z.number(),
        kind,
        cause: z.enum(["slow-write", "revived"]),
        deletedAtMs: z.number(),
        reason: z.string(),
        neededBy: z.object({ branch: z.string().nullable(), version: z.number(), committedAtMs: z.number() }),
      }),
    ),
  })
  .openapi("Losses");

const replay = z
  .object({
    everyMs: z.number(),
    fromMs: z.number(),
    untilMs: z.number(),
    passCount: z.number(),
    completeFromMs: z.number().describe("No manifest is missing from this time on."),
    completeFromVersion: z.number(),
    takenOnTrust: z.array(z.string()),
    baseline: footprint.describe("With no collection at all."),
    policies: z.array(
      footprint.extend({
        name: z.string(),
        freed: amount,
        timeToFree: z.object({ meanMs: z.number(), maxMs: z.number() }).nullable(),
        unfreedBytes: z.number(),
        recordBytes: z.number().describe("The part of `finalBytes` that is lancegc's own ledger and cache."),
        timeTravel: z.object({ meanMs: z.number(), finalMs: z.number(), finalVersionCount: z.number() }),
        losses: losses.describe("What it would have deleted, and a later commit needed."),
        atRisk: losses.describe("`losses`, and what a pass at the worst moment would have added."),
        assumptions: z.array(assumption),
      }),
    ),
  })
  .openapi("Replay");

const comparison = z
  .object({
    comparedAtMs: z.number(),
    totalBytes: z.number(),
    policies: z.array(
      z.object({
        name: z.string(),
        reclaimable: amount,
        expiredVersionCount: z.number(),
        conditional: amount,
        assumptions: z.array(assumption),
      }),
    ),
    differences: amount.extend({
      files: z
        .array(z.object({ path: z.string(), sizeBytes: z.number(), kind, state, verdicts: z.array(verdict) }))
        .describe("The 100 largest, each with one verdict for each policy."),
    }),
    replay: replay.nullable(),
  })
  .openapi("Comparison");

export const comparePolicies = createRoute({
  method: "post",
  path: "/tables/{id}/comparisons",
  summary: "Compare policies on a table as it is, and over its history. Changes nothing",
  request: {
    params: idParameter,
    body: {
      required: true,
      ...json(
        z.strictObject({
          policies: z.array(policyChoice).min(1).max(4),
          replay: z.boolean().default(true),
          every: z
            .string()
            .max(40)
            .optional()
            .describe("Between replayed passes. Default: fitted to the history."),
        }),
        "The policies, in the order of the answer.",
      ),
    },
  },
  responses: { 200: json(comparison, "The comparison."), ...failures },
});

export type Comparison = z.infer<typeof comparison>;
