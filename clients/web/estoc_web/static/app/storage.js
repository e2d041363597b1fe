/** @param {"localStorage" | "sessionStorage"} area It may be full, or forbidden to an embedded page. */
const shelf = (area) => ({
  /** @param {string} key */
  read(key) {
    try {
      return JSON.parse(window[area].getItem(`estoc.${key}`) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  },

  /**
   * @param {string} key
   * @param {unknown} value
   * @returns {boolean} Whether it was kept.
   */
  write(key, value) {
    try {
      if (value === undefined) window[area].removeItem(`estoc.${key}`);
      else window[area].setItem(`estoc.${key}`, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  },
});

export const browser = shelf("localStorage");
export const tab = shelf("sessionStorage");
