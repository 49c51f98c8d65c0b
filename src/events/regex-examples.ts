import RandExp from "randexp";

const SOURCE_LIMIT = 2000;
const EXAMPLES = 12;
/** A count such as {9999} would make an example without end. */
const LONG_REPEAT = /\{\d{3}/;

/** Texts for a regular expression's alternatives, the same on every run. They are guesses, to be tested against it. */
export function examplesOf(source: string): string[] {
  if (source.length > SOURCE_LIMIT || LONG_REPEAT.test(source) || source.split("{").length > 4) return [];
  const maker = new RandExp(source.replace(/(?<!\\)\.[*+]/g, "example"));
  maker.max = 0;
  const examples = Array.from({ length: EXAMPLES }, (_, turn) => {
    maker.randInt = (least, most) => least + (turn % (most - least + 1));
    return maker.gen();
  });
  return [...new Set(examples)].filter((example) => example !== "");
}
