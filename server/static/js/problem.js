/** A failure that the user can act on: an error from the API, or one of the page's own in the same shape. */
export class Problem extends Error {
  constructor(code, message = "") {
    super(message);
    this.code = code;
  }
}
