import type { ComponentType } from "preact";
import type { Lab } from "./lab";

export interface ToolProps {
  lab: Lab;
  onClose: () => void;
}

/** A dialog whose code is fetched when it is first opened. */
export interface Tool {
  label: string;
  load: () => Promise<{ default: ComponentType<ToolProps> }>;
}

export const NEW_WORLD: Tool = { label: "New world…", load: () => import("./NewWorldDialog") };
export const SHARE: Tool = { label: "Share or embed…", load: () => import("./ShareDialog") };
export const KEYS: Tool = { label: "Keys", load: () => import("./KeysDialog") };

/** The File menu. */
export const FILE_TOOLS: Tool[] = [NEW_WORLD, SHARE];
