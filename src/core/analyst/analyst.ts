/** What a provider does: text in, text out. It throws a `ForgeError` whose message is the cause, as a clause. */
export interface Model {
  name: string;
  complete(prompt: string, signal: AbortSignal): Promise<Completion>;
}

export interface Completion {
  text: string;
  /** All the tokens that the request used, when the provider says. */
  tokens?: number;
}

/** The model that a person chose, with the limits that they set. Make one for each piece of work. */
export interface Analyst {
  model: Model;
  dailyTokens: number;
  timeoutSeconds: number;
  /** Why it failed. After a timeout or a refused login, the work's other requests would each wait for the same. */
  outage?: string;
}

/** No dossier needs a longer answer, so a provider stops reading a model that runs on. */
export const MAX_REPLY_CHARACTERS = 100_000;
