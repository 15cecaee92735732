import type { Memento } from "vscode";

const KEY = "recentQueries.v1";
const LIMIT = 20;

/** The workspace's recent queries, newest first. */
export class History {
  constructor(private readonly storage: Pick<Memento, "get" | "update">) {}

  get queries(): string[] {
    return this.storage.get<string[]>(KEY, []);
  }

  remember(query: string): void {
    void this.storage.update(KEY, [query, ...this.without(query)].slice(0, LIMIT));
  }

  forget(query: string): void {
    void this.storage.update(KEY, this.without(query));
  }

  private without(query: string): string[] {
    return this.queries.filter((other) => other !== query);
  }
}
