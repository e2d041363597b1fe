import { useEffect, useRef, useState } from "preact/hooks";

/**
 * Where the past is read: a table on a server, or the archive in an offline page.
 * @typedef {object} Source
 * @property {(fields: { seq: number, seat?: string }) => Promise<{ view: P.View }>} seek
 * @property {(fields: { after: number, limit: number, seat?: string }) => Promise<{ commits: Told[] }>} history
 *
 * @typedef {import("./story.js").Told} Told
 * @typedef {{ seq: number, seat?: string, view: P.View, commits: Told[] }} Moment
 */

const COMMITS_SHOWN = 20;

/**
 * The table at a commit, and the story just before it. While one is on its way, only the latest wish is kept,
 * so that scrubbing never builds a queue.
 * @param {Source} source
 * @param {number | undefined} seq
 * @param {string} [seat] Through whose eyes.
 */
export function useMoment(source, seq, seat) {
  const [{ moment, error }, setFound] = useState(
    /** @type {{ moment?: Moment, error?: P.EstocError }} */ ({}),
  );
  const loader = useRef({
    busy: false,
    next: /** @type {(() => Promise<Moment>) | undefined} */ (undefined),
  }).current;
  async function drain() {
    loader.busy = true;
    for (let load; (load = loader.next);) {
      loader.next = undefined;
      setFound(
        await load().then(
          (found) => ({ moment: found }),
          (refusal) => ({ error: refusal }),
        ),
      );
    }
    loader.busy = false;
  }
  useEffect(() => {
    if (!seq) return;
    loader.next = () => momentOf(source, seq, seat);
    if (!loader.busy) drain();
  }, [seq, seat]);
  return { moment: seq && moment?.seat === seat ? moment : undefined, error };
}

/**
 * @param {Source} source
 * @param {number} seq
 * @param {string} [seat]
 */
async function momentOf(source, seq, seat) {
  const after = Math.max(0, seq - COMMITS_SHOWN);
  const [{ view }, { commits }] = await Promise.all([
    source.seek({ seq, seat }),
    source.history({ after, limit: seq - after, seat }),
  ]);
  return { seq, seat, view, commits };
}
