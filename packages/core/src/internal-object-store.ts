// What the stores for S3, Azure and Google share. None of it is a promise.
export * from "./object-store/agents.ts";
export * from "./object-store/bodies.ts";
export * from "./object-store/changes.ts";
export * from "./object-store/failure.ts";
export * from "./object-store/http.ts";
export * from "./object-store/listing.ts";
export * from "./object-store/location.ts";
export * from "./object-store/network.ts";
export * from "./object-store/parts.ts";
export * from "./object-store/request-queue.ts";
export * from "./object-store/settings.ts";
export * from "./object-store/soft-delete.ts";
export * from "./object-store/variables.ts";
export * from "./object-store/xml.ts";
