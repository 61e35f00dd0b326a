// Bundles every file in static/entries/ into static/dist/, with its styles and fonts.
import { cpSync, readdirSync, rmSync } from "node:fs";
import { build } from "esbuild";

const outdir = "static/dist";

rmSync(outdir, { recursive: true, force: true });
await build({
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
});
cpSync("static/icon.svg", `${outdir}/icon.svg`);
for (const name of ["swagger-ui-bundle.js", "swagger-ui.css"]) {
  cpSync(`node_modules/swagger-ui-dist/${name}`, `${outdir}/swagger/${name}`);
}
