export { findMinio } from "./find-minio.ts";
export { startMinio, type Minio } from "./minio.ts";
export {
  errorReply,
  startProxy,
  type Interceptor,
  type ProxiedRequest,
  type Reply,
  type S3Proxy,
} from "./proxy.ts";
