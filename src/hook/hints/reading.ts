/** How a program in another language than the shell's takes its stdin. */
export const READS_STDIN = /stdin|Sync\(0|open\(0|\binput\(\)|\bfileinput\b|[=(] *<>|\bARGF\b/i;
/** How a shell script takes words from its stdin, or keeps all of it. */
const READS_WORDS =
  /\bread +(?:-\w+ +)*\w|\b(?:mapfile|readarray)\b|\$\(cat\)|(?:^\s*|[(`]|\bcat *\| *)(?:awk|cut|head) /;

export const readsInput = (line: string): boolean => READS_STDIN.test(line) || READS_WORDS.test(line);
