/** More in a row than this, and nodes disagree about a world. */
const MOST_REDIRECTS = 4;
const MOST_OTHER_URLS = 8;

/** Where to connect next: where a redirect says, or else whichever address has failed least lately. */
export class Addresses {
  current: string;
  private turns: string[];
  private redirects = 0;

  constructor(private readonly home: string) {
    this.current = home;
    this.turns = [home];
  }

  /** The client has joined through the current address. */
  joined(others: readonly string[]): void {
    this.redirects = 0;
    this.turns = [...new Set([this.home, ...others.slice(0, MOST_OTHER_URLS).filter((url) => this.isUsable(url))])];
  }

  /** Returns why it is not followed, if it is not. */
  redirect(url: string): string | undefined {
    if (!this.isUsable(url)) return `cannot follow a redirect from ${this.home} to ${url}`;
    if (++this.redirects > MOST_REDIRECTS) return "too many redirects";
    this.current = url;
    return undefined;
  }

  failed(): void {
    this.redirects = 0;
    this.turns.sort((a, b) => Number(a === this.current) - Number(b === this.current));
    this.current = this.turns[0] ?? this.home;
  }

  /** A token that was to go over TLS never goes without. */
  private isUsable(url: string): boolean {
    return url.startsWith("wss://") || (url.startsWith("ws://") && !/^(wss|https):/i.test(this.home));
  }
}
