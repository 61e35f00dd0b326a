// Bundles every file in static/entries/ into static/dist/, with its styles and fonts.
import { cpSync, readdirSync, rmSync } from "node:fs";
import { build } from "esbuild";

const outdir = "static/dist";

const { metafile } = await build({
  entryPoints: readdirSync("static/entries").map((name) => `static/entries/${name}`),
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  chunkNames: "chunks/[name]-[hash]",
  assetNames: "assets/[name]-[hash]",
  loader: { ".woff2": "file", ".woff": "file" },
  logLevel: "warning",
  metafile: true,
});
// Old chunks go last, so that a running server never lacks a file.
for (const name of readdirSync(`${outdir}/chunks`)) {
  if (!(`${outdir}/chunks/${name}` in metafile.outputs)) rmSync(`${outdir}/chunks/${name}`);
}
cpSync("static/icon.svg", `${outdir}/icon.svg`);
for (const name of ["swagger-ui-bundle.js", "swagger-ui.css"]) {
  cpSync(`node_modules/swagger-ui-dist/${name}`, `${outdir}/swagger/${name}`);
}
