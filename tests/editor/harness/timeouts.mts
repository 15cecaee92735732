/** Nothing is timed. These limits only end a wait that has failed, even on a busy machine. */

export const STEP_TIMEOUT_MS = 60_000;
/** Long enough for a first download of the packages and the model. */
export const START_TIMEOUT_MS = 300_000;
