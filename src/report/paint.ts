import { styleText } from "node:util";

export type Colour = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";
export type Paint = (colour: Colour, text: string) => string;

export function painter(enabled: boolean | undefined): Paint {
  return (colour, text) => (enabled ? styleText(colour, text, { validateStream: false }) : text);
}
