export { ProbeError } from "./errors.js";
