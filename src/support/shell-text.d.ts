// The bundler inlines shell files as text, so that ShellCheck can read the originals.
declare module "*.sh" {
  const text: string;
  export default text;
}
