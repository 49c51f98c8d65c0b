// Prints CI's last line. A skipped test, a file that did not load and a failed step all count as failed.
import { argv, fs } from "zx";

const [file, testStatus, failedSteps] = argv._;
const { testResults = [] } = await fs.readJson(file).catch(() => ({}));
const tests = testResults.flatMap((result) => result.assertionResults);
const passed = tests.filter((test) => test.status === "passed").length;
const brokenFiles = testResults.filter(
  (result) => result.status === "failed" && result.assertionResults.every((test) => test.status !== "failed"),
).length;

const failedTests = Math.max(tests.length - passed + brokenFiles, Number(testStatus) === 0 ? 0 : 1);
const failed = failedTests + Number(failedSteps);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed === 0 && passed > 0 ? 0 : 1;
