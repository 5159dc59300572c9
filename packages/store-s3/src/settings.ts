import { parseDuration, UsageError, type Duration } from "@lancegc/core";

interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  expiration?: Date;
}

/** Whatever is left out comes from the environment and the AWS configuration files. */
export interface S3StoreOptions {
  /** The address of a server other than AWS. */
  endpoint?: string;
  region?: string;
  credentials?: Credentials | (() => Promise<Credentials>);
  /** The most requests under way at once. Default 16. */
  concurrency?: number;
  /** How often a request is tried. Default 8. */
  maxAttempts?: number;
  /** How long a connection may stay silent. Default 30 s. */
  timeout?: Duration;
}

export interface Settings {
  endpoint: URL | undefined;
  /** Whether the bucket goes into the host name of `endpoint`, and not into the path. */
  virtualHosted: boolean;
  region: string | undefined;
  credentials: S3StoreOptions["credentials"];
  concurrency: number;
  maxAttempts: number;
  timeoutMs: number;
}

export function settingsFrom(options: S3StoreOptions, env: NodeJS.ProcessEnv): Settings {
  const attempts = options.maxAttempts ?? Number(env.AWS_MAX_ATTEMPTS || 8);
  const timeoutMs = parseDuration(options.timeout ?? "30s");
  if (timeoutMs <= 0) throw new UsageError("The S3 timeout must be above 0.");
  return {
    endpoint: endpointFrom(options, env),
    virtualHosted: flag(env.AWS_VIRTUAL_HOSTED_STYLE_REQUEST) === true,
    region: options.region || env.AWS_REGION || env.AWS_DEFAULT_REGION || undefined,
    credentials: options.credentials,
    concurrency: atLeastOne("concurrency", options.concurrency ?? 16),
    maxAttempts: atLeastOne(options.maxAttempts === undefined ? "AWS_MAX_ATTEMPTS" : "maxAttempts", attempts),
    timeoutMs,
  };
}

/** For virtual-hosted requests LanceDB wants the bucket in the endpoint, and the SDK adds it by itself. */
export function endpointFor({ endpoint, virtualHosted }: Settings, bucket: string): string | undefined {
  if (!endpoint) return undefined;
  const url = new URL(endpoint);
  if (virtualHosted && url.hostname.startsWith(`${bucket}.`))
    url.hostname = url.hostname.slice(bucket.length + 1);
  return url.href;
}

function endpointFrom(options: S3StoreOptions, env: NodeJS.ProcessEnv): URL | undefined {
  const variable = ["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT"].find((name) => env[name]);
  const [name, text] = options.endpoint
    ? ["The S3 endpoint", options.endpoint]
    : [variable, env[variable ?? ""]];
  if (!text) return undefined;
  // The value is never shown: a malformed one may hold a password anywhere.
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UsageError(`${name} must be a URL that begins with https:// or http://.`);
  if (text.includes("@") || url.search || url.hash)
    throw new UsageError(`${name} must not hold credentials or a query string.`);
  if (url.protocol === "http:" && flag(env.AWS_ALLOW_HTTP) === false)
    throw new UsageError(`${name} is a plain http:// address, which AWS_ALLOW_HTTP forbids.`);
  return url;
}

/** The spellings that LanceDB accepts. */
function flag(text: string | undefined): boolean | undefined {
  return text ? /^(?:1|true|on|yes|y)$/i.test(text) : undefined;
}

function atLeastOne(name: string, value: number): number {
  if (Number.isInteger(value) && value >= 1) return value;
  throw new UsageError(`${name} must be a whole number of at least 1.`);
}
