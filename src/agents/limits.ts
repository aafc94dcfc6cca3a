/** The limit errors of the model providers, which any agent may pass on. */
export const PROVIDER_LIMIT =
  /\b(?:rate_limit_(?:error|exceeded)|insufficient_quota|usage_limit_reached)\b|exceeded your current quota|credit balance is too low|(?:hit|reached) your (?:\w+ )?usage limit|^(?:\w*error: )?(?:(?:usage|rate) limit (?:reached|exceeded)|quota exceeded|too many requests|(?:HTTP )?429\b)/i;

/** An HTTP status that means a limit, in an agent's record of an error. */
export const LIMIT_STATUS = /status(?:Code)?":(?:402|429)\b/i;
