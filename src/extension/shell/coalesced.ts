/** A job that is asked for often and runs seldom: once after a burst of requests, and never twice at the same time. */
export class Coalesced {
  private timer: NodeJS.Timeout | undefined;
  private running = false;
  private wanted = false;

  constructor(
    private readonly delayMs: number,
    private readonly job: () => Promise<unknown>,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Later requests do not put the run off, so that steady activity cannot starve it. */
  request(): void {
    this.wanted = true;
    if (!this.running) this.timer ??= setTimeout(() => void this.run(), this.delayMs);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.wanted = false;
  }

  private async run(): Promise<void> {
    this.timer = undefined;
    this.wanted = false;
    this.running = true;
    await this.job().catch(this.onError);
    this.running = false;
    if (this.wanted) this.request();
  }
}
