import { defineConfig } from "vitest/config";

const shellAsText = {
  name: "shell-as-text",
  transform: (source, id) => (id.endsWith(".sh") ? `export default ${JSON.stringify(source)};` : undefined),
};

export default defineConfig({
  plugins: [shellAsText],
  test: {
    include: ["test/**/*.test.js"],
    globalSetup: ["test/support/build-command.js"],
    // Tests wait on real processes, and no verdict may depend on how fast the machine is.
    testTimeout: 120_000,
    hookTimeout: 240_000,
    maxWorkers: 3,
  },
});
