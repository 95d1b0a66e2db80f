// @ts-check
// What the page says about the camera and the connection.

/**
 * @typedef {object} Status
 * @property {string} status
 * @property {number | null} age_s
 * @property {string} [trouble]
 * @property {string} [source]
 * @property {{name: string, status: string, trouble: string}[]} [sources]
 */

const LIVE_S = 3;

/** @param {number} seconds */
function ago(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

/**
 * The tone and words of the status, whether the picture is greyed, and any warning across it.
 * @param {Status} status
 */
export function described({ status, age_s, trouble, source }) {
  const old = age_s === null ? "" : `${ago(age_s)} old`;
  const frozen = old && ` This picture is ${old}.`;
  const silent = `${trouble || `Nothing is coming from ${source}.`} Tapeless keeps trying.${frozen}`;
  if (status === "live" && age_s !== null && age_s < LIVE_S) return ["ok", "● Live", false];
  return {
    live: ["too-close", `Picture ${old}`, true],
    hands: ["too-close", "Waiting for hands", true],
    measuring: ["notice", "Measuring…", true],
    starting: ["notice", "Starting the camera…", true],
    photos:
      age_s === null
        ? ["notice", "No picture", true, "No picture yet. Choose a camera or a photo under Camera."]
        : ["notice", `Photo ${old}`, false],
    ended: ["notice", `Ended, ${old}`, true],
    lost: ["violation", "✕ Camera lost", true, silent],
    uncalibrated: ["violation", "✕ Not measuring", false, trouble],
    offline: ["violation", "✕ No connection", true, "Tapeless does not answer. Check that it is running on the laptop."],
    elsewhere: ["violation", "✕ Not open", true, "Another game is open now."],
    closed: ["violation", "✕ Not open", true, trouble],
  }[status];
}

/**
 * What is wrong with any source, unless the warning across the picture says it already.
 * @param {Status} status
 */
export function sourceTroubles({ status, trouble, sources = [] }) {
  const warned = ["lost", "uncalibrated"].includes(status);
  return sources
    .map((one) => one.trouble || (one.status === "lost" && status !== "lost" ? `Nothing is coming from ${one.name}.` : ""))
    .filter((text) => text && !(warned && text === trouble));
}
