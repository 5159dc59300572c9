import { formatBytes, plural } from "../format/quantities.ts";

/** A rounded size, with the exact one on hover. */
export function Bytes({ value }: { value: number }) {
  return (
    <data className="nowrap" value={value} title={plural(Math.round(value), "byte")}>
      {formatBytes(value)}
    </data>
  );
}
