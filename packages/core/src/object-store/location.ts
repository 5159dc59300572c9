import { UsageError } from "../model/errors.ts";

/** How a store's locations are written, and what to tell someone who wrote one wrongly. */
export interface LocationForm {
  /** As in "The S3 store". */
  service: string;
  /** With its `://`. */
  scheme: string;
  /** As in "An s3:// location". */
  article: "A" | "An";
  /** What the service calls a bucket. */
  bucket: string;
  /** The variables that give credentials and a server, as a phrase. */
  accessVariables: string;
  /** As in `AWS_*`. */
  variables: string;
}

/** Splits a path that begins with what `resolve` returned. The key is taken letter for letter. */
export function splitLocation(
  { service, scheme }: LocationForm,
  path: string,
): { bucket: string; key: string } {
  if (!path.startsWith(scheme))
    throw new UsageError(`The ${service} store was given a location that is not ${scheme}.`);
  const slash = path.indexOf("/", scheme.length);
  if (slash < 0) return { bucket: path.slice(scheme.length), key: "" };
  return { bucket: path.slice(scheme.length, slash), key: path.slice(slash + 1) };
}

/** `scheme://bucket` or `scheme://bucket/prefix`. No refusal repeats the location, as it may hold a secret. */
export function normaliseLocation(form: LocationForm, uri: string): string {
  const { scheme } = form;
  const [subject, example] = [`${form.article} ${scheme} location`, `${scheme}${form.bucket}/prefix`];
  if (!uri.toLowerCase().startsWith(scheme))
    throw new UsageError(`The ${form.service} store takes only locations of the form ${example}.`);
  const [bucket = "", ...segments] = uri.slice(scheme.length).split("/");
  if (/[:@]/.test(bucket)) {
    throw new UsageError(
      `${subject} cannot hold credentials, a host or a port. Write ${example}, and set ${form.accessVariables}.`,
    );
  }
  if (uri.includes("?")) {
    throw new UsageError(
      `${subject} cannot have a query string. Write ${example}, and give settings as ${form.variables} environment variables.`,
    );
  }
  if (!/^[a-z0-9][\w.-]{1,254}$/i.test(bucket))
    throw new UsageError(`${subject} must begin with the name of a ${form.bucket}: ${example}.`);
  if (segments.some(isDotSegment)) throw new UsageError(`${subject} cannot have "." or ".." in it.`);
  return [scheme + bucket, ...segments.filter(Boolean)].join("/");
}

/**
 * Where a table that was opened by this location may be, the likeliest first. Given `my db` or `my%20db`,
 * Lance 13 writes below `my db`, and Lance 8 below `my%20db`.
 */
export function spellingsOf(uri: string, normalise: (uri: string) => string): string[] {
  const literal = normalise(uri);
  const respelled = (change: (text: string) => string): string => {
    try {
      return normalise(change(literal));
    } catch {
      return literal;
    }
  };
  const encode = (text: string): string => text.replace(/[^!-~]|["<>`{}]/gu, encodeURIComponent);
  return [...new Set([literal, respelled(decodeURIComponent), respelled(encode)])];
}

/** `Store.resolve`: the first spelling that has anything below it. */
export async function firstInUse(
  spellings: string[],
  isInUse: (location: string) => Promise<boolean>,
): Promise<string | undefined> {
  for (const location of spellings) if (await isInUse(location)) return location;
  return undefined;
}

/** With its `/` at the end. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

/** To a store these can be ordinary names, but a gateway or a proxy may follow them to another object. */
export const isDotSegment = (segment: string): boolean => segment === "." || segment === "..";

export const isAmbiguousKey = (key: string): boolean => key === "" || key.split("/").some(isDotSegment);
