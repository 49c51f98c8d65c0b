import { join } from "node:path";
import { audit } from "../../../src/nix/audit/audit.js";
import { runProbe } from "../../helpers/cli.js";
import { folderWith } from "../../helpers/files.js";
import { nixLaunch } from "../../host-pkgs/launch.js";

const launch = nixLaunch();

// The audit must turn these on by itself.
process.env.NIX_CONFIG = `${launch.env.NIX_CONFIG}experimental-features =\n`;

export const auditWithNix = (targets, options) => audit(targets, { nix: launch.program, ...options });

export const runAudit = (args, options) => runProbe(["audit", "--nix", launch.program, ...args], options);

export const SYSTEM = `${process.arch === "x64" ? "x86_64" : "aarch64"}-linux`;

/** Opens an expression in which `bare NAME ATTRIBUTES` is a derivation that takes no time to evaluate. */
export const BARE = `let bare = name: more: derivation ({
  inherit name; system = "${SYSTEM}";
  builder = "/bin/sh"; args = [ "-c" "echo >$out" ]; } // more); in`;

export const nixFile = (expression) => join(folderWith({ "it.nix": `${BARE} ${expression}` }), "it.nix");

export const statuses = ({ proofs }) => Object.fromEntries(proofs.map(({ name, status }) => [name, status]));
