function withQuery(path: string, query: Record<string, string | undefined>): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
}

export const links = {
  table: (id: string, query: { finding?: string } = {}) =>
    withQuery(`/tables/${encodeURIComponent(id)}`, query),
  compare: (query: { table?: string; a?: string; b?: string }) => withQuery("/compare", query),
  collect: (query: { table?: string; policy?: string }) => withQuery("/collect", query),
  runs: (query: { table?: string } = {}) => withQuery("/runs", query),
  run: (id: number) => `/runs/${id}`,
};
