/** Something about a table that an operator should know. */
export interface Finding {
  /** Stable, such as `dangling-tag`. */
  code: string;
  message: string;
  /** The bytes involved, where that means something. */
  bytes?: number;
  /** The facts that raised it. */
  evidence?: string[];
  /** What to do. */
  advice?: string;
}
