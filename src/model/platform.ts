export const PLATFORMS = ["linux", "macos"] as const;
export type Platform = (typeof PLATFORMS)[number];

export const THIS_PLATFORM: Platform = process.platform === "darwin" ? "macos" : "linux";
