/** A failure whose message is all that the user needs, so it is shown without a stack trace. */
export class SetupError extends Error {}

/** A program that this machine lacks and that could not be fetched. The message says how to get it. */
export class MissingProgramError extends SetupError {}

export async function runScript(main) {
  try {
    await main();
  } catch (error) {
    console.error(error instanceof SetupError ? `\n${error.message}` : error);
    process.exitCode = 1;
  }
}
