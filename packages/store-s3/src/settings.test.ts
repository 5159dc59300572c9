import { expect, it } from "vitest";
import { endpointFor, settingsFrom } from "./settings.ts";

it("an option wins over the SDK's variables, and those over LanceDB's", () => {
  const env = {
    AWS_ENDPOINT_URL_S3: "http://127.0.0.1:2",
    AWS_ENDPOINT_URL: "http://127.0.0.1:3",
    AWS_ENDPOINT: "http://127.0.0.1:4",
    AWS_REGION: "b",
    AWS_DEFAULT_REGION: "c",
  };
  const chosen = (options, blanks = {}) => {
    const { endpoint, region } = settingsFrom(options, { ...env, ...blanks });
    return [endpoint.port, region];
  };
  expect(chosen({ endpoint: "http://127.0.0.1:1", region: "a" })).toEqual(["1", "a"]);
  expect(chosen({})).toEqual(["2", "b"]);
  expect(chosen({}, { AWS_ENDPOINT_URL_S3: "", AWS_REGION: "" })).toEqual(["3", "c"]);
  expect(chosen({}, { AWS_ENDPOINT_URL_S3: "", AWS_ENDPOINT_URL: "" })).toEqual(["4", "b"]);
});

it("a virtual-hosted endpoint may name the bucket, as LanceDB wants, or not", () => {
  for (const AWS_ENDPOINT of ["https://lake.s3.invalid", "https://s3.invalid"]) {
    const settings = settingsFrom({}, { AWS_ENDPOINT, AWS_VIRTUAL_HOSTED_STYLE_REQUEST: "true" });
    expect(endpointFor(settings, "lake")).toBe("https://s3.invalid/");
  }
  expect(endpointFor(settingsFrom({}, { AWS_ENDPOINT: "https://lake.s3.invalid" }), "lake")).toBe(
    "https://lake.s3.invalid/",
  );
});

it.each([
  [{}, { AWS_ENDPOINT: "localhost:9000" }, /AWS_ENDPOINT must be a URL/],
  [{}, { AWS_ENDPOINT_URL: "http://me:hunter2@127.0.0.1" }, /AWS_ENDPOINT_URL must not hold credentials/],
  [{}, { AWS_ENDPOINT_URL: "http://me:hunter2/x@127.0.0.1" }, /AWS_ENDPOINT_URL must/],
  [{ endpoint: "http://127.0.0.1/?key=hunter2" }, {}, /query string/],
  [{}, { AWS_ENDPOINT: "http://127.0.0.1", AWS_ALLOW_HTTP: "false" }, /AWS_ALLOW_HTTP forbids/],
  [{}, { AWS_MAX_ATTEMPTS: "many" }, /AWS_MAX_ATTEMPTS must be a whole number/],
  [{ concurrency: 0 }, {}, /concurrency must be a whole number/],
  [{ timeout: "0s" }, {}, /timeout must be above 0/],
])("refuses %j with %j, and shows no secret", (options, env, message) => {
  expect(() => settingsFrom(options, env)).toThrow(message);
  expect(() => settingsFrom(options, env)).not.toThrow(/hunter2/);
});
