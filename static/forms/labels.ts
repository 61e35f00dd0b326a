import type { Entry } from "../api/types";

/** What the page calls each setting of a world. */
export const SETTINGS = {
  gamma: "Discount γ",
  slip: "Chance to slip",
  step_reward: "Reward for a step",
  bump_reward: "Reward for a bump",
  timing: "Tiles pay",
  slip_to: "A slip goes",
  actions: "Moves allowed",
};

/** The server's refusal, with each field called what its box is called: "Discount γ" for `world.gamma`. */
export function withLabels(refusal: string, entry: Entry): string {
  return refusal.replace(/\b(world|algorithm)\.(\w+)(?=:)/g, (path, part, name) => {
    const label =
      part === "world" ? SETTINGS[name as keyof typeof SETTINGS] : entry.parameters.properties?.[name]?.title;
    return label ?? path;
  });
}
