import type { Rule } from "@lancegc/core";

/** A `Policy` from `@lancegc/policies` is one. */
export interface ComparedPolicy {
  name: string;
  rules: readonly Rule[];
}

export interface Assumption {
  rule: string;
  assumption: string;
}

export const assumptionsOf = ({ rules }: ComparedPolicy): Assumption[] =>
  rules.map(({ name, assumption }) => ({ rule: name, assumption }));
