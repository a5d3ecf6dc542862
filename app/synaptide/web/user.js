// Who is signed in, and what they may do.

import { get } from "./api.js";
import { scope } from "./place.js";

export const user = { name: "", role: "admin", is_limited: false, projects: [] };
export const loadUser = async () => Object.assign(user, await get("whoami"));
export const hasToken = () => user.name !== "" && user.name !== "local";
export const mayWrite = () => user.role !== "read";

/** The project that is chosen, or else the only one. */
export const projectInHand = () => scope().source ?? (user.projects.length === 1 ? user.projects[0] : undefined);

/** Whether things must say which project they belong to. */
export const showsManyProjects = () => !scope().source && user.projects.length > 1;

export function describeUser() {
  if (!hasToken()) return "";
  const rights = mayWrite() ? "may change the memory" : "may only read";
  return `${user.name} ${rights}${user.is_limited ? `, in ${user.projects.join(", ") || "no project yet"}` : ""}`;
}
