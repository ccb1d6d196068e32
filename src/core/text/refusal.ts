/** An expected failure. Its message names the cause and the way out, and is shown to the user as it stands. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}
