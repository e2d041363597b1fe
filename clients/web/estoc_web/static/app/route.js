import { useEffect, useState } from "preact/hooks";

/**
 * All of it is in the fragment, which a browser sends to no server. `at` is a commit of the replay, or "end".
 * @typedef {{ token?: string, session?: string, at?: string }} Route
 */

/** @returns {Route} */
export const currentRoute = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Route} route */
export const fragment = (route) =>
  `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;

/** @param {Route} route */
export const linkTo = (route) => new URL(fragment(route), location.href).href;

/** Another place, with the token if it had to stay in the address. @param {Route} route */
export const hrefTo = (route) => fragment({ token: currentRoute().token, ...route });

/** Change the address without going anywhere. @param {Route} changes */
export const amendRoute = (changes) =>
  history.replaceState(null, "", fragment({ ...currentRoute(), ...changes }));

export function useRoute() {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
