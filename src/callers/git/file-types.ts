import { basename, extname } from "node:path";

/**
 * The commoner types that the pre-commit framework gives a file with no run bit: its extensions, and after a
 * bar its whole names. Each list is complete but for `text`, which is whatever is not binary.
 */
const TYPES: Readonly<Record<string, string>> = {
  text: "txt | Gemfile.lock",
  python: "py gyp gypi pyt pyw tac wsgi | .pdbrc wscript",
  cython: "pyx pxd pxi",
  jupyter: "ipynb",
  shell: `sh bash bats csh zsh | .bash_aliases .bash_profile .bashrc .cshrc .envrc .profile .zlogin .zlogout
    .zprofile .zshrc .zshenv direnvrc PKGBUILD`,
  bash: "bash bats | .bash_aliases .bash_profile .bashrc .envrc direnvrc PKGBUILD",
  zsh: "zsh | .zlogin .zlogout .zprofile .zshrc .zshenv",
  javascript: "js cjs mjs",
  json: `json ejson geojson ipynb jsonld piskel xctestplan | .babelrc .bowerrc .csslintrc .jshintrc .mention-bot
    Pipfile.lock`,
  yaml: "yaml yml eyaml yamlld | .ansible-lint .clang-format .clang-tidy .salt-lint .yamllint",
  toml: "toml | Cargo.lock Pipfile poetry.lock uv.lock",
  xml: `xml csproj fsproj gpx inx kml lpi mscx pom props pyproj resx rng slnx svg targets urdf vbproj vcxproj wixproj
    wsdl wxi wxl wxs xhtml xacro xcscheme xcworkspacedata xlf xliff xaml xsd xsl xslt yin zcml`,
  markdown: "md markdown",
  html: "html htm xhtml",
  rust: "rs",
  ruby: "rb gemspec jbuilder rake | Brewfile config.ru Fastfile Gemfile Rakefile Vagrantfile",
  kotlin: "kt kts",
  scala: "scala sbt sc",
  c: "c h",
  "c++": "cpp c++ c++m cc ccm cppm cxx cxxm h hh hpp hxx inl ino ipp ixx mm tpp",
  "c#": "cs csx",
  php: "php php4 php5 phtml",
  perl: "pl pm",
  elixir: "ex exs",
  terraform: "tf tfvars",
  dockerfile: "| Dockerfile Containerfile",
  makefile: "mk make | Makefile GNUmakefile makefile",
  "go-mod": "| go.mod",
  image: "png avif bmp gif jpeg jpg ppm svg tif tiff webp",
  binary: `png ai asar avif bmp bz2 bz3 dll ear eot eps exe fits ggb gif gz icns ico jar jpeg jpg mscz otf p12 pdf pyz
    pyzw so swf tar tgz tif tiff ttf war wav webp whl woff woff2 zip`,
  ...Object.fromEntries(
    "css csv dart go graphql hcl java jsx less lua nix proto pyi r rst scss sql svelte svg swift ts tsx vue"
      .split(" ")
      .map((type) => [type, type]),
  ),
};

const ROWS = Object.entries(TYPES).map(([type, row]) => {
  const [extensions = [], names = []] = row.split("|").map((part): string[] => part.match(/\S+/g) ?? []);
  return { type, extensions, names };
});

export const FILE_TYPES: readonly string[] = ["file", "non-executable", ...Object.keys(TYPES)];

/** A name for each way to have a type. `stem` stands before the extensions. */
export const typedNames = (stem: string): string[] =>
  ROWS.flatMap(({ extensions, names }) => [...extensions.map((one) => `${stem}.${one}`), ...names]);

export function typesOf(path: string): string[] {
  const [name, extension] = [basename(path), extname(path).slice(1).toLowerCase()];
  // Dockerfile.dev is a Dockerfile.
  const known = [name, ...name.split(".")].find((part) => ROWS.some(({ names }) => names.includes(part)));
  const own = ROWS.filter(
    ({ extensions, names }) => extensions.includes(extension) || names.includes(known ?? ""),
  ).map(({ type }) => type);
  return [...new Set(["file", "non-executable", ...own, own.includes("binary") ? "binary" : "text"])];
}
